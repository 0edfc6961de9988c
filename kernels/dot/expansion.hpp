// The fast path of the `exact` variant: a running sum held without any error in two doubles. Each step says whether
// it was still exact. When one was not, the caller gives those terms to the ledger instead.
//
// The flags are joined with & rather than && so that loops over these functions have no branches and vectorise.
#pragma once

#include <cmath>
#include <type_traits>

#include <samebits/portable.hpp>

namespace samebits::dot {

/// Adds `term` to high + low. Returns 1 if nothing was lost, and 0 if bits were, or anything is not finite.
SAMEBITS_SHARED int add_exactly(double& high, double& low, double term) {
  // Knuth's two-sum: sum + error is exactly high + term. An overflow makes the error NaN.
  const double sum = high + term;
  const double taken = sum - high;
  const double error = (high - (sum - taken)) + (term - taken);
  // Taking the larger operand from a rounded sum is exact (Dekker), so one of these two differences shows any rounding.
  const double errors = low + error;
  const int exact = static_cast<int>(errors - low == error) & static_cast<int>(errors - error == low);
  high = sum;
  low = errors;
  return exact;
}

/// The number of doubles that hold a sum of products. The product of two floats is one double. The product of two
/// doubles is a rounded head and a tail, and each has its own high and low.
template <class T>
inline constexpr int expansion_size = std::is_same_v<T, float> ? 2 : 4;

/// x * y, rounded. Unlike the operator, a compiler cannot fuse it into the addition that follows.
SAMEBITS_SHARED double rounded_product(double x, double y) { return fma(x, y, 0.0); }

/// Adds x * y to the expansion whose doubles lie `stride` apart. Returns as add_exactly does.
template <class T>
SAMEBITS_SHARED int add_product_exactly(double* sum, long stride, T x, T y) {
  if constexpr (std::is_same_v<T, float>) {
    return add_exactly(sum[0], sum[stride], static_cast<double>(x) * static_cast<double>(y));
  } else {
    const double head = rounded_product(x, y);
    // A product has 106 bits, so above 2^-960 its last one is above 2^-1074 and the tail cannot underflow.
    const int has_tail = static_cast<int>(fabs(head) >= 0x1p-960) | static_cast<int>(x == 0) | static_cast<int>(y == 0);
    return has_tail & add_exactly(sum[0], sum[stride], head) &
           add_exactly(sum[2 * stride], sum[3 * stride], fma(x, y, -head));
  }
}

}  // namespace samebits::dot
