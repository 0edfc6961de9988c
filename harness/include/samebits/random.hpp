// The counter-based generator behind every input. A value depends on the seed, the stream and its index alone, so
// the bits are the same on every backend, compiler and thread count. Reports are compared by input digest: these
// functions must never change.
#pragma once

#include <cstdint>

#include <samebits/portable.hpp>

namespace samebits {

/// The SplitMix64 finaliser (Steele, Lea and Flood, 2014): a bijection in which every input bit moves every output bit.
SAMEBITS_SHARED constexpr std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

class Random {
 public:
  SAMEBITS_SHARED constexpr explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : key_(mix(mix(seed + step) + stream)) {}

  [[nodiscard]] SAMEBITS_SHARED constexpr std::uint64_t bits(std::uint64_t index) const {
    return mix(key_ + (index + 1) * step);
  }
  /// In 0..bound-1, with a bias of bound / 2^64.
  [[nodiscard]] SAMEBITS_SHARED constexpr std::uint64_t below(std::uint64_t index, std::uint64_t bound) const {
    return bits(index) % bound;
  }
  /// A multiple of 2^-53 in [0, 1).
  [[nodiscard]] SAMEBITS_SHARED constexpr double unit(std::uint64_t index) const {
    return static_cast<double>(bits(index) >> 11U) * 0x1p-53;
  }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15U;
  std::uint64_t key_;
};

}  // namespace samebits
