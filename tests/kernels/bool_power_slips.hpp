// Boolean powers with one mistake each, which the generated matrices must expose.
#pragma once

#include <cstdint>

#include <samebits/kernel.hpp>

namespace samebits::kernels::bool_power {

enum class Slip : std::uint8_t { none, transposed, last_term_dropped };

void launch_with_slip(const Run& run, Slip slip);

}  // namespace samebits::kernels::bool_power
