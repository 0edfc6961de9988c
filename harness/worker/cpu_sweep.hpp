// The bulk of a piece on a CPU. The checker's own loop keeps cells in registers, which compilers do not vectorise well.
#pragma once

#include "worker/cells.hpp"

namespace samebits {

/// The checker's `sweep` for one thread alone, as plain loops over the words of `cpu_sweep_cells` at a time. Inlined,
/// it is compiled for each of its caller's instruction sets.
template <bool HasGolden>
[[gnu::always_inline]] inline std::uint64_t sweep_words(Cell* live, const Piece& piece, const Stint& stint,
                                                        std::uint64_t end, bool& alarmed) {
  constexpr std::uint64_t width = 2 * std::uint64_t{cpu_sweep_cells};
  auto* __restrict__ const words = reinterpret_cast<std::uint64_t*>(live);
  const auto* __restrict__ const golden = reinterpret_cast<const std::uint64_t*>(piece.golden);
  const std::uint64_t constant = piece.constant;
  const Poison poison = poison_for(piece.type, stint.next_run);
  const bool poisons = is_output(piece);
  std::uint64_t first = 0;
  for (; first + width <= 2 * end; first += width) {
    std::uint64_t difference = 0;
    for (std::uint64_t k = 0; k < width; ++k) {
      difference |= words[first + k] ^ (HasGolden ? golden[first + k] : constant);
    }
    if (difference != 0) {
      alarmed = true;
      break;
    }
    if (poisons) {
      for (std::uint64_t k = 0; k < width; ++k) {
        words[first + k] = poison.over(HasGolden ? golden[first + k] : constant);
      }
    }
  }
  return first / 2;
}

}  // namespace samebits
