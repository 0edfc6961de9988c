// Raising to a power by squaring. A variant supplies only the product of two matrices.
#pragma once

#include <algorithm>
#include <cstdint>

#include <samebits/run.hpp>

#include "bool_power/shape.hpp"

namespace samebits::kernels::bool_power {

/// result = left * right. The result overlaps neither factor, and every word of it must be written.
struct Product {
  Shape shape;
  const std::uint64_t* left = nullptr;
  const std::uint64_t* right = nullptr;
  std::uint64_t* result = nullptr;
  Tiles tiles;
  bool is_last = false;

  /// Sets a row's `index`-th Word. Drops what falls outside the result, as the edges of a tile may.
  template <class Word>
  KOKKOS_INLINE_FUNCTION void store(std::uint64_t row, std::uint64_t index, Word bits) const {
    const std::uint64_t per_row = shape.row_words() * (8 / sizeof(Word));
    if (row < shape.n && index < per_row) reinterpret_cast<Word*>(result)[row * per_row + index] = bits;
  }

  /// Only the last product's tiles are the output's, so only they are shifted and recorded.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint64_t tile_at(std::uint64_t rank) const {
    return is_last ? tiles.at(rank) : rank;
  }
  KOKKOS_INLINE_FUNCTION void record(std::uint64_t tile) const {
    if (is_last) tiles.record(tile);
  }
};

void raise_by_squaring(const Run& run, void (*multiply)(const Run& run, const Product& product));

/// Calls `body` for the indices 0..count-1 on the run's execution space. One launch takes 2^31 at most, because
/// Kokkos 3 computes a GPU's stride in 32 bits and never finishes a range of 2^32.
template <class Body>
void for_each_index(const char* label, const Run& run, std::uint64_t count, const Body& body) {
  using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::uint64_t>>;
  constexpr std::uint64_t most = std::uint64_t{1} << 31U;
  for (std::uint64_t first = 0; first < count; first += most) {
    Kokkos::parallel_for(label, lightweight(Range(run.space(), first, std::min(first + most, count))), body);
  }
}

}  // namespace samebits::kernels::bool_power
