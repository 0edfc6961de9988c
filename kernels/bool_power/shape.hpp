// The size of a case. Every matrix is n rows of packed bits, laid out as samebits::BitRows, with zero spare bits.
#pragma once

#include <cstdint>

#include <samebits/portable.hpp>

namespace samebits::kernels::bool_power {

/// One such matrix takes 128 GiB, and every count of tiles or teams still fits an int.
inline constexpr std::uint64_t largest_n = std::uint64_t{1} << 20U;

SAMEBITS_SHARED constexpr std::uint64_t blocks_of(std::uint64_t count, std::uint64_t block) {
  return (count + block - 1) / block;
}

struct Shape {
  std::uint64_t n = 0;
  std::uint64_t power = 0;

  [[nodiscard]] SAMEBITS_SHARED std::uint64_t row_words() const { return blocks_of(n, 64); }
  [[nodiscard]] SAMEBITS_SHARED std::uint64_t words() const { return n * row_words(); }

  [[nodiscard]] SAMEBITS_SHARED bool get(const std::uint64_t* matrix, std::uint64_t row, std::uint64_t column) const {
    return ((matrix[row * row_words() + column / 64] >> (column % 64)) & 1U) != 0;
  }
  void set(std::uint64_t* matrix, std::uint64_t row, std::uint64_t column) const {
    matrix[row * row_words() + column / 64] |= std::uint64_t{1} << (column % 64);
  }

  /// The bits of a row's `word` that stand for columns.
  [[nodiscard]] std::uint64_t used_bits(std::uint64_t word) const {
    return word < n / 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << (n % 64)) - 1;
  }

  /// A square for each binary digit of the power after the first, and one more product for each of those that is 1.
  [[nodiscard]] unsigned products() const {
    unsigned count = 0;
    for (std::uint64_t rest = power; rest > 1; rest /= 2) count += rest % 2 == 0 ? 1 : 2;
    return count;
  }
};

}  // namespace samebits::kernels::bool_power
