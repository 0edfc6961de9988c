// Integer helpers that host and device code share. Nothing here goes through a float.
#pragma once

#include <cstdint>

#include <samebits/portable.hpp>

namespace samebits::primes {

template <class T>
SAMEBITS_SHARED constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
SAMEBITS_SHARED constexpr T divide_up(T a, T b) {
  return a / b + (a % b == 0 ? 0 : 1);
}

/// The upper half of the 128-bit product.
SAMEBITS_SHARED std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
#if defined(__CUDA_ARCH__)
  return __umul64hi(a, b);
#else
  return static_cast<std::uint64_t>((static_cast<__uint128_t>(a) * b) >> 64U);
#endif
}

constexpr std::uint64_t reciprocal_of(std::uint32_t modulus) { return ~std::uint64_t{0} / modulus; }

/// x % modulus without a division, for a modulus below 2^31 (Barrett). The estimated quotient is at most 1 too small,
/// so the first remainder is below twice the modulus and 32 bits hold it.
SAMEBITS_SHARED std::uint32_t reduce(std::uint64_t x, std::uint32_t modulus, std::uint64_t reciprocal) {
  const auto rest = static_cast<std::uint32_t>(x - high_product(x, reciprocal) * modulus);
  return smaller(rest, rest - modulus);
}

}  // namespace samebits::primes
