// The generated inputs of `dot`.
#pragma once

#include <cstdint>

#include <samebits/array.hpp>
#include <samebits/params.hpp>

namespace samebits::dot {

enum class Pattern : std::uint8_t {
  uniform,
  summable,
  cancelling,
  wide_range,
  ones,
  full_mantissa,
  subnormal,
  ill_conditioned,
};

Pattern read_pattern(const Params& params);

/// Case::useful_bound for this pattern.
double useful_bound(Pattern pattern, ElementType type);

/// Fills "x" and "y".
void generate(Pattern pattern, std::uint64_t seed, Arrays& inputs);

}  // namespace samebits::dot
