// What the host side of `overlap` and its variants share.
#pragma once

#include <cstdint>

#include <samebits/kernel.hpp>

#include "bool_power/shape.hpp"
#include "bool_power/tensor.hpp"

namespace samebits::kernels::overlap {

/// Problem::details. Its power is 0, for which the generator tosses a coin for each bit.
using bool_power::Shape;

/// One sum covers this many rows on the left, and as many on the right.
inline constexpr unsigned band_rows = bool_power::tensor_tile;

SAMEBITS_SHARED std::uint64_t bands_of(const Shape& shape) { return bool_power::blocks_of(shape.n, band_rows); }

// The weights of a band's rows. They are odd, so any one wrong count changes the sum, which wraps at 2^32. They all
// differ, so counts that trade places change it too.
SAMEBITS_SHARED std::uint32_t left_weight(unsigned row) { return 2 * row + 1; }
SAMEBITS_SHARED std::uint32_t right_weight(unsigned row) { return 2 * (band_rows + row) + 1; }

void launch_plain(const Run& run);
void launch_tensor(const Run& run);

}  // namespace samebits::kernels::overlap
