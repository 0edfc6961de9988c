// The trivial kernel of the checking rows.
#pragma once

#include <cstdint>

#include <samebits/kernel.hpp>
#include <samebits/portable.hpp>

namespace samebits::bench {

SAMEBITS_SHARED std::uint32_t trivial_value(std::uint32_t index) { return 3 * index + 1; }

void launch_trivial(const Run& run);

}  // namespace samebits::bench
