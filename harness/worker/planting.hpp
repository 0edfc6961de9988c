// Brings injected faults about. The checker is told nothing.
#pragma once

#include <cstdint>
#include <vector>

#include "worker/injector.hpp"
#include "worker/rig.hpp"

namespace samebits {

/// One for each of the runs, or none if the injection is not of a kind that changes a word.
std::vector<Patch> patches_for(const Injector& injector, const Injection& injection, const Rig& rig,
                               std::uint64_t first_run, std::uint64_t runs);

/// How many of the runs come before an injected crash or hang.
std::uint64_t runs_before_death(const Injector& injector, const Injection& injection, std::uint64_t first_run,
                                std::uint64_t runs);

/// Crashes or hangs, on the host: a GPU that really hangs can take the machine with it.
[[noreturn]] void die(InjectedFault kind);

/// Puts the poison back into what a launch of `seconds` would not have reached within one second.
void cut_short(const Rig& rig, const Expectation& expectation, std::uint64_t run, double seconds);

}  // namespace samebits
