// A GoogleTest assertion that checks a kernel in process and prints the diagnosis:
//
//   EXPECT_TRUE(samebits::passes(kernel, {.params = {{"n", "1000"}}, .runs = 500}));
//
// It needs no Kokkos, so the test may stand in a host file and the kernel in another.
#pragma once

#include <gtest/gtest.h>

#include <samebits/check.hpp>

namespace samebits {

inline testing::AssertionResult passes(const Kernel& kernel, const CheckOptions& options = {}) {
  const CheckResult outcome = check_kernel(kernel, options);
  return testing::AssertionResult(outcome.passed) << '\n' << outcome.text;
}

}  // namespace samebits
