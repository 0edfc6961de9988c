// The host's own boolean power.
#pragma once

#include <cstdint>
#include <span>

#include "bool_power/shape.hpp"

namespace samebits::kernels::bool_power {

void reference_power(const Shape& shape, std::span<const std::uint64_t> matrix, std::span<std::uint64_t> result);

}  // namespace samebits::kernels::bool_power
