// The pace of the checking loop, from made-up times.
#include "worker/pacer.hpp"

#include <gtest/gtest.h>

namespace samebits {
namespace {

constexpr std::uint64_t many = 1'000'000;

/// After a first audit and three batches, in which a run takes 1 ms.
Pacer warmed_up(double duration, double full_check_seconds) {
  Pacer pacer(duration);
  pacer.note_full_check(full_check_seconds);
  pacer.note_audit(0.005, 0.005, 0.001);
  for (int batch = 0; batch < 3; ++batch) {
    pacer.note_batch(0.001, true);
  }
  return pacer;
}

TEST(Pacer, DearChecksMakeBatchesAndShapesLonger) {
  EXPECT_EQ(warmed_up(60, 1e-6).batch_runs(1, many, many), 10U);
  EXPECT_EQ(warmed_up(60, 1e-6).runs_per_shape(1), 20U);
  EXPECT_EQ(warmed_up(60, 0.005).batch_runs(1, many, many), 500U);
  EXPECT_EQ(warmed_up(60, 0.005).runs_per_shape(1), 500U);
  EXPECT_EQ(warmed_up(60, 1).batch_seconds(1), 2);
}

TEST(Pacer, ADisturbedCheckDoesNotSetThePaceForGood) {
  Pacer pacer = warmed_up(60, 0.07);
  pacer.note_full_check(0.005);
  pacer.note_full_check(0.07);
  EXPECT_EQ(pacer.batch_runs(1, many, many), 500U);
}

TEST(Pacer, ABatchEndsWithTheDuration) { EXPECT_EQ(warmed_up(1, 0.07).batch_runs(0.75, many, many), 250U); }

TEST(Pacer, ABatchTakesAlongAFewRunsThatWouldBeLeftOver) {
  const Pacer pacer = warmed_up(0, 0.005);
  EXPECT_EQ(pacer.batch_runs(1, 502, many), 502U);
  EXPECT_EQ(pacer.batch_runs(1, 900, many), 500U);
  EXPECT_EQ(pacer.batch_runs(1, 502, 100), 100U);
  EXPECT_EQ(pacer.batch_runs(1, 3, many), 3U);
}

TEST(Pacer, AuditsComeFirstAndThenAsTheirCostAllows) {
  EXPECT_TRUE(Pacer(0).audit_is_due(0));
  EXPECT_FALSE(warmed_up(0, 0.001).audit_is_due(0.39));
  EXPECT_TRUE(warmed_up(0, 0.001).audit_is_due(0.41));
  EXPECT_FALSE(warmed_up(60, 0.001).audit_is_due(2.3));
  EXPECT_TRUE(warmed_up(60, 0.001).audit_is_due(2.5));
}

}  // namespace
}  // namespace samebits
