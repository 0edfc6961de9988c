// How far a rounded dot product may lie from the reference, given the way in which it is summed.
#pragma once

#include <cstdint>

#include <samebits/kernel.hpp>

#include "dot/reference.hpp"
#include "dot/shape.hpp"

namespace samebits::dot {

/// Products are summed in the element type first, and those sums may then be summed in double.
struct Summation {
  std::uint64_t terms = 0;          ///< the most products in one sum of the element type
  std::uint64_t depth = 0;          ///< the most additions in the element type that one product goes through
  std::uint64_t double_depth = 0;   ///< the most additions in double after that
  std::uint64_t flushing_adds = 0;  ///< additions that may take a subnormal number for zero
};

Bound error_bound(const Case& dot, const Summation& summation, const Facts& facts);

}  // namespace samebits::dot
