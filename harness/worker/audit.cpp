// The host's tests of the checker.
#include "worker/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace samebits {
namespace {

/// Reads a window of each output, at a place that moves with the run.
bool outputs_are_poisoned(const Rig& rig, const Expectation& expectation, std::uint64_t run) {
  for (std::size_t output = 0; output < expectation.golden().size(); ++output) {
    ArraySpec spec = expectation.golden()[output].spec();
    const std::uint64_t all = std::exchange(spec.count, std::min<std::uint64_t>(spec.count, 4096));
    const std::uint64_t first = mix(run + 1) % (all - spec.count + 1);
    HostArray window(spec);
    rig.read_output(output, first * size_of(spec.type), window.bytes());
    for (std::uint64_t i = 0; i < spec.count; ++i) {
      if (element_bits(window, i) != expectation.poison(output, first + i, run)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

std::string audit_record(const RunRecord& record, std::uint64_t run, std::uint64_t cells) {
  if (record.cells != cells) {
    return fmt::format("it looked at {} bytes instead of {}", record.cells * sizeof(Cell), cells * sizeof(Cell));
  }
  if (record.canary != expected_canary(run)) {
    return "it did not find its canary";
  }
  return record.unsteady_reads != 0 ? "it read two different values from the same memory" : "";
}

std::string audit_checker(Rig& rig, const Expectation& expectation, const Injector& injector, std::uint64_t run) {
  const bool poisoned = outputs_are_poisoned(rig, expectation, run);
  const WrongElement planted = injector.spoil(InjectedFault::wrong_value, run).value();
  const Counter found = rig.drill(run, planted).wrong_elements;
  if (found != 1) {
    return fmt::format("shown an output with one wrong element, number {}, it found {}", planted.index, found);
  }
  return poisoned ? "" : "the outputs did not hold their poison before the run";
}

std::string audit_agreement(const RunRecord& record, std::uint64_t wrong_on_host) {
  return record.wrong_elements == wrong_on_host
             ? ""
             : fmt::format("it found {} wrong elements where the host found {}", record.wrong_elements, wrong_on_host);
}

}  // namespace samebits
