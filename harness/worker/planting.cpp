// Brings injected faults about.
#include "worker/planting.hpp"

#include <sys/prctl.h>

#include <cstdlib>
#include <thread>

namespace samebits {

std::vector<Patch> patches_for(const Injector& injector, const Injection& injection, const Rig& rig,
                               std::uint64_t first_run, std::uint64_t runs) {
  if (injection.kind > InjectedFault::input_modified) {
    return {};
  }
  std::vector<Patch> patches(runs);
  for (std::uint64_t i = 0; i < runs; ++i) {
    if (injector.strikes(injection, first_run + i)) {
      patches[i] = injector.patch(injection.kind, first_run + i).value_or(Patch{});
      if (injection.kind == InjectedFault::input_modified && !rig.checks_inputs_every_run()) {
        break;  // until damage has been seen, a batch's faults in large inputs would be found as one
      }
    }
  }
  return patches;
}

std::uint64_t runs_before_death(const Injector& injector, const Injection& injection, std::uint64_t first_run,
                                std::uint64_t runs) {
  const bool fatal = injection.kind == InjectedFault::crash || injection.kind == InjectedFault::hang;
  for (std::uint64_t i = 0; fatal && i < runs; ++i) {
    if (injector.strikes(injection, first_run + i)) {
      return i;
    }
  }
  return runs;
}

void die(InjectedFault kind) {
  if (kind == InjectedFault::crash) {
    prctl(PR_SET_DUMPABLE, 0);
    std::abort();
  }
  for (;;) {
    std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

void cut_short(const Rig& rig, const Expectation& expectation, std::uint64_t run, double seconds) {
  ArraySpec spec = expectation.golden()[0].spec();
  const auto first = static_cast<std::uint64_t>(static_cast<double>(spec.count) / seconds);
  spec.count -= first;
  HostArray rest(spec);
  for (std::uint64_t i = 0; i < spec.count; ++i) {
    set_element_bits(rest, i, expectation.poison(0, first + i, run));
  }
  rig.write_output(0, first * size_of(spec.type), rest.bytes());
}

}  // namespace samebits
