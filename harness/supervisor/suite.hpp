// The two ways to go through a device's cases: each once, or round after round against the clock.
#pragma once

#include <optional>

#include "supervisor/station.hpp"

namespace samebits {

/// `common` gives the seed, the injection and the limits; its `runs`, if set, overrides the cases'.
/// The first variant that passes saves its output, if `common` asks for that.
void run_once(Station& station, Task common);

/// Until `seconds` have passed, each variant has made `common.runs` runs, or the lane is cancelled; 0 sets no limit.
/// Every variant gets at least one round. Throws Unavailable to retire the device.
void run_rounds(Station& station, const Task& common, double seconds);

}  // namespace samebits
