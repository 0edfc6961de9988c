// Questions about results and reports that every view and comparison must answer in the same way.
#include "report/outcome.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "report/words.hpp"

namespace samebits {
namespace {

std::pair<Verdict, std::optional<FaultKind>> way_of_failing(const Result& result) {
  if (result.verdict == Verdict::crash || result.verdict == Verdict::hang) {
    return {result.verdict, std::nullopt};
  }
  const FaultKind kind = result.diagnosis ? result.diagnosis->kind : FaultKind::wrong_value;
  const bool is_value = kind == FaultKind::bit_flip || kind == FaultKind::rounding;
  return {Verdict::wrong, is_value ? FaultKind::wrong_value : kind};
}

// A file is known by its digest, since its path differs from one machine to the next.
ParamValues portable_params(const Result& result) {
  ParamValues params = result.params;
  for (const InputFile& file : result.input_files) {
    params[file.param] = ParamValue{.text = file.digest};
  }
  return params;
}

std::vector<std::string> gaps_in_results(const Report& report) {
  std::uint64_t errors = 0;
  std::uint64_t unfinished = 0;
  std::map<std::pair<std::string_view, std::string_view>, bool> attempted;
  for (const Result& result : report.results) {
    errors += result.verdict == Verdict::error ? 1 : 0;
    unfinished += result.verdict == Verdict::unfinished ? 1 : 0;
    attempted[{result.device, result.case_name}] |= result.verdict != Verdict::skipped;
  }
  const auto idle = std::ranges::count_if(attempted, [](const auto& entry) { return !entry.second; });

  std::vector<std::string> gaps;
  if (report.results.empty()) {
    gaps.emplace_back("nothing was tested");
  }
  if (errors > 0) {
    gaps.push_back(counted(errors, "result") + " ended in an error");
  }
  if (unfinished > 0) {
    gaps.push_back(counted(unfinished, "result") + " did not finish");
  }
  if (idle > 0) {
    gaps.push_back("no variant ran in " + counted(static_cast<std::uint64_t>(idle), "case"));
  }
  return gaps;
}

}  // namespace

bool has_failed(const Result& result) { return is_failure(result.verdict) || result.failed_runs > 0; }

bool has_run(const Result& result) { return result.verdict == Verdict::pass || has_failed(result); }

Tally failure_count(const Result& result) {
  std::uint64_t failed = result.failed_runs;
  if (failed == 0 && has_failed(result)) {
    failed = std::max<std::uint64_t>(result.verdict == Verdict::wrong ? result.runs : 0, 1);
  }
  return {failed, std::max(result.runs, failed)};
}

double observed_rate(const Result& result) {
  const Tally tally = failure_count(result);
  return tally.runs == 0 ? 0 : static_cast<double>(tally.failed) / static_cast<double>(tally.runs);
}

bool fail_alike(const Result& a, const Result& b) { return way_of_failing(a) == way_of_failing(b); }

bool same_work(const Result& a, const Result& b) {
  return a.kernel == b.kernel && portable_params(a) == portable_params(b);
}

bool same_inputs(const Result& a, const Result& b) {
  // A worker that died during set-up left no digest.
  const bool digests_known = !a.input_digest.empty() && !b.input_digest.empty();
  return same_work(a, b) && (digests_known ? a.input_digest == b.input_digest : a.seed == b.seed);
}

bool compared_by_rate(const Report& a, const Report& b) {
  return a.command == Command::stress || b.command == Command::stress;
}

bool bits_differ(const Result& a, const Result& b) {
  const auto steady = [](const Result& result) {
    return result.verdict == Verdict::pass && result.repeatability != Repeatability::may_vary;
  };
  return steady(a) && steady(b) && a.output_digest != b.output_digest && same_inputs(a, b);
}

Trouble trouble_in(const Report& report) {
  std::vector<std::string> reasons = gaps_in_results(report);
  bool failed = is_failure(report.verdict) && std::ranges::none_of(report.results, has_failed);
  for (const Device& device : report.environment.devices) {
    if (!device.problem.empty()) {
      reasons.push_back(device.id + ": " + without_full_stop(device.problem));
    }
    if (const auto errors = device.telemetry ? device.telemetry->new_ecc_uncorrected.value_or(0) : 0; errors > 0) {
      reasons.push_back(device.id + " had " + counted(errors, "new uncorrected ECC error"));
      failed = true;
    }
  }
  if (report.interrupted) {
    reasons.emplace_back("the run was interrupted");
  } else if (!report.finished) {
    reasons.emplace_back("the report is a checkpoint of a run that had not ended");
  }
  if (!report.message.empty() && joined(reasons).find(without_full_stop(report.message)) == std::string::npos) {
    reasons.push_back(without_full_stop(report.message));
  }
  const bool explained_by_results = report.verdict == Verdict::pass || (is_failure(report.verdict) && !failed);
  if (reasons.empty() && !explained_by_results) {
    reasons.push_back("the report's verdict is " + spoken(report.verdict));
  }
  if (reasons.empty()) {
    return {};
  }
  const ExitStatus gap = report.interrupted ? ExitStatus::interrupted : ExitStatus::untested;
  return {failed ? ExitStatus::failed : gap, joined(reasons, "; ")};
}

Trouble trouble_when_compared(const Report& report) {
  Trouble trouble = trouble_in(report);
  trouble.status = trouble.status == ExitStatus::interrupted ? ExitStatus::untested : trouble.status;
  return trouble;
}

ExitStatus worse(ExitStatus a, ExitStatus b) {
  static constexpr std::array order{ExitStatus::passed, ExitStatus::untested, ExitStatus::interrupted,
                                    ExitStatus::bad_input, ExitStatus::failed};
  return std::ranges::find(order, a) < std::ranges::find(order, b) ? b : a;
}

}  // namespace samebits
