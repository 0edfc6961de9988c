// From results to one verdict and an exit status.
#include "core/report.hpp"

#include <algorithm>
#include <map>

namespace samebits {
namespace {

bool has_case_without_runs(const Report& report) {
  std::map<std::pair<std::string_view, std::string_view>, bool> ran;
  for (const Result& result : report.results) {
    ran[{result.device, result.case_name}] |= result.verdict != Verdict::skipped && result.runs > 0;
  }
  return ran.empty() || std::any_of(ran.begin(), ran.end(), [](const auto& entry) { return !entry.second; });
}

}  // namespace

Verdict overall_verdict(const Report& report) {
  using enum Verdict;
  const auto has = [&](Verdict verdict) {
    return std::any_of(report.results.begin(), report.results.end(),
                       [&](const Result& result) { return result.verdict == verdict; });
  };
  for (const Verdict failure : {crash, hang, wrong, flaky}) {
    if (has(failure)) {
      return failure;
    }
  }
  const auto& devices = report.environment.devices;
  if (std::any_of(devices.begin(), devices.end(), [](const Device& device) {
        return device.telemetry && device.telemetry->new_ecc_uncorrected.value_or(0) > 0;
      })) {
    return flaky;
  }
  if (!report.finished || report.interrupted) {
    return unfinished;
  }
  if (has(error) || !report.message.empty() ||
      std::any_of(devices.begin(), devices.end(), [](const Device& device) { return !device.problem.empty(); })) {
    return error;
  }
  if (has(unfinished)) {
    return unfinished;
  }
  return has_case_without_runs(report) ? error : pass;
}

ExitStatus exit_status(const Report& report) {
  if (is_failure(report.verdict)) {
    return ExitStatus::failed;
  }
  if (report.interrupted) {
    return ExitStatus::interrupted;
  }
  return report.verdict == Verdict::pass ? ExitStatus::passed : ExitStatus::untested;
}

}  // namespace samebits
