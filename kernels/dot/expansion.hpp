// The fast path of the `exact` variant: a running sum held without any error in two doubles. Terms that it cannot
// hold go to the ledger instead.
//
// The flags are joined with & rather than && so that a batch of terms has no branches.
#pragma once

#include <cmath>
#include <type_traits>

#include <samebits/portable.hpp>

namespace samebits::dot {

/// Knuth's two-sum: adds `term` to `sum` and returns exactly what rounding took away. NaN after an overflow.
SAMEBITS_SHARED double add_with_error(double& sum, double term) {
  const double before = sum;
  sum += term;
  const double taken = sum - before;
  return (before - (sum - taken)) + (term - taken);
}

/// Adds `term` to high + low. Returns 1 if nothing was lost, and 0 if bits were, or anything is not finite.
SAMEBITS_SHARED int add_exactly(double& high, double& low, double term) {
  const double error = add_with_error(high, term);
  const double before = low;
  low += error;
  // Taking the larger operand from a rounded sum is exact (Dekker), so one of these two differences shows any rounding.
  return static_cast<int>(low - before == error) & static_cast<int>(low - error == before);
}

/// The number of doubles that hold a sum of products. The product of two floats is one double. The product of two
/// doubles is a rounded head and a tail, and each has its own high and low.
template <class T>
inline constexpr int expansion_size = std::is_same_v<T, float> ? 2 : 4;

/// x * y, rounded. Unlike the operator, a compiler cannot fuse it into the addition that follows.
SAMEBITS_SHARED double rounded_product(double x, double y) { return fma(x, y, 0.0); }

/// A product has 106 bits, so from this head upwards its last one is above 2^-1074 and the tail cannot underflow.
inline constexpr double least_head = 0x1p-960;

/// Adds x * y to an expansion. Returns as add_exactly does.
template <class T>
SAMEBITS_SHARED int add_product_exactly(double* sum, T x, T y) {
  if constexpr (std::is_same_v<T, float>) {
    return add_exactly(sum[0], sum[1], static_cast<double>(x) * static_cast<double>(y));
  } else {
    const double head = rounded_product(x, y);
    const int has_tail =
        static_cast<int>(fabs(head) >= least_head) | static_cast<int>(x == 0) | static_cast<int>(y == 0);
    return has_tail & add_exactly(sum[0], sum[1], head) & add_exactly(sum[2], sum[3], fma(x, y, -head));
  }
}

}  // namespace samebits::dot
