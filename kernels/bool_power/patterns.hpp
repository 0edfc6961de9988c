// Generated matrices whose power is about half true, so that a wrong bit of either value shows.
#pragma once

#include <cstdint>
#include <span>

#include "bool_power/shape.hpp"

namespace samebits::kernels::bool_power {

enum class Pattern : std::uint8_t { random, symmetric, dense };

/// Fills `matrix`, which must be zero. The bits depend on the arguments alone and must never change between releases.
void generate_matrix(const Shape& shape, Pattern pattern, std::uint64_t seed, std::span<std::uint64_t> matrix);

}  // namespace samebits::kernels::bool_power
