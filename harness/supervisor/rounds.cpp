// Adds a round to a result.
#include "supervisor/rounds.hpp"

#include <algorithm>
#include <array>

#include <samebits/random.hpp>

namespace samebits {
namespace {

constexpr std::size_t most_timings = 64;

int severity(Verdict verdict) {
  using enum Verdict;
  // A round that was cut short or did not suit its inputs takes nothing away from those that passed.
  constexpr std::array order{skipped, unfinished, pass, error, flaky, wrong, hang, crash};
  return static_cast<int>(std::find(order.begin(), order.end(), verdict) - order.begin());
}

/// Reservoir sampling, with one value a round once there are enough.
void add_timing(std::vector<double>& kept, const std::vector<double>& more, std::uint64_t rounds) {
  if (more.empty()) {
    return;
  }
  const double middle = more[more.size() / 2];
  if (kept.size() < most_timings) {
    kept.push_back(middle);
  } else if (const std::uint64_t place = Random(0).below(rounds, std::max(rounds + 1, most_timings));
             place < most_timings) {
    kept[place] = middle;
  }
}

}  // namespace

Result with_round(const Result& total, std::uint64_t rounds, const Result& round) {
  if (rounds == 0 && total.verdict != Verdict::error) {
    return round;
  }
  const bool first_to_fail = is_failure(round.verdict) && !is_failure(total.verdict);
  Result sum = first_to_fail || rounds == 0 ? round : total;
  sum.rounds = rounds + (round.runs != 0 ? 1 : 0);
  sum.runs = total.runs + round.runs;
  sum.failed_runs = total.failed_runs + round.failed_runs;
  if (total.planted) {
    sum.planted = *total.planted + round.planted.value_or(0);
  }
  const Result& worse = severity(round.verdict) > severity(total.verdict) ? round : total;
  sum.verdict = worse.verdict;
  if (!worse.message.empty()) {
    sum.message = worse.message;
    sum.worker_log = worse.worker_log;
  }
  const bool varied = sum.failed_runs < sum.runs || total.verdict == Verdict::flaky || round.verdict == Verdict::flaky;
  if (sum.verdict == Verdict::wrong && varied) {
    sum.verdict = Verdict::flaky;
  }

  sum.audit = {total.audit.host_checked_runs + round.audit.host_checked_runs,
               total.audit.ordinary_runs + round.audit.ordinary_runs,
               total.audit.checker_faults + round.audit.checker_faults};
  if (total.spread && round.spread) {
    sum.spread = {std::max(total.spread->distinct_outputs, round.spread->distinct_outputs),
                  std::min(total.spread->lowest_ulps, round.spread->lowest_ulps),
                  std::max(total.spread->highest_ulps, round.spread->highest_ulps)};
  }
  sum.timing.reference_seconds = total.timing.reference_seconds + round.timing.reference_seconds;
  sum.timing.setup_seconds = total.timing.setup_seconds + round.timing.setup_seconds;
  sum.timing.run_seconds = total.timing.run_seconds + round.timing.run_seconds;
  sum.timing.seconds_per_run = total.timing.seconds_per_run;
  add_timing(sum.timing.seconds_per_run, round.timing.seconds_per_run, rounds);
  return sum;
}

}  // namespace samebits
