// Between packed rows and a number for each entry, for products that do not work on bits.
#pragma once

#include <cstdint>

#include "bool_power/squaring.hpp"

namespace samebits::kernels::bool_power {

enum class Order : std::uint8_t { by_rows, by_columns };

/// Writes n * n zeros and ones.
template <class T>
void unpack_entries(const Run& run, const Shape& shape, const std::uint64_t* matrix, Order order, T* entries) {
  for_each_index(
      "bool_power::unpack", run, shape.n * shape.n, KOKKOS_LAMBDA(std::uint64_t index) {
        const std::uint64_t outer = index / shape.n;
        const std::uint64_t inner = index % shape.n;
        const bool entry = order == Order::by_rows ? shape.get(matrix, outer, inner) : shape.get(matrix, inner, outer);
        entries[index] = entry ? T{1} : T{0};
      });
}

/// Reads n * n numbers by rows. An entry is true where its number is at least 1.
template <class T>
void pack_entries(const Run& run, const Shape& shape, const T* entries, std::uint64_t* matrix) {
  for_each_index(
      "bool_power::pack", run, shape.words(), KOKKOS_LAMBDA(std::uint64_t index) {
        const T* row = entries + index / shape.row_words() * shape.n;
        const std::uint64_t first = index % shape.row_words() * 64;
        std::uint64_t word = 0;
        for (std::uint64_t bit = 0; bit < 64 && first + bit < shape.n; ++bit) {
          word |= static_cast<std::uint64_t>(row[first + bit] >= 1) << bit;
        }
        matrix[index] = word;
      });
}

}  // namespace samebits::kernels::bool_power
