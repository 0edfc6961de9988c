// A display watchdog ends launches that take too long, and some drivers do not say so. If that is why a long launch
// lost its output, the same work passes in short launches.
#pragma once

#include <optional>

#include "supervisor/lane.hpp"

namespace samebits {

bool suggests_watchdog(const Outcome& outcome);

/// Empty if the short launches could not be run.
std::optional<WatchdogTest> test_for_watchdog(Lane& lane, Task task, const Result& planned, const Result& failed,
                                              std::optional<bool> device_has_timeout);

}  // namespace samebits
