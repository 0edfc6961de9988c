// What a cell must hold after a run, and before the next. The checker and the inspector both work from this.
#pragma once

#include "worker/check_data.hpp"

namespace samebits {

/// One thread's place in one launch of the checker: of each piece it takes the cells rank, rank + stride, ...
struct Stint {
  std::uint32_t rank;
  std::uint32_t stride;
  std::uint32_t slot;
  std::uint64_t run;
  std::uint64_t next_run;  ///< to poison for
};

SAMEBITS_SHARED Stint stint_in(const CheckLaunch& launch, std::uint32_t rank, std::uint32_t stride) {
  const BatchCursor cursor = *launch.cursor;
  const std::uint32_t slot = cursor.slot + launch.slot;
  const std::uint64_t run = cursor.first_run + slot;
  return {rank, stride, slot, run, launch.mode == CheckMode::check ? run + 1 : run};
}

SAMEBITS_SHARED bool is_output(const Piece& piece) {
  return piece.role == Role::exact || piece.role == Role::bounded || piece.role == Role::canary;
}

SAMEBITS_SHARED Cell golden_cell(const Piece& piece, std::uint64_t i) {
  return piece.golden != nullptr ? piece.golden[i] : Cell{piece.constant, piece.constant};
}

SAMEBITS_SHARED Cell garbage_cell(std::uint64_t run, std::uint64_t cell) {
  return {garbage(run, 2 * cell), garbage(run, 2 * cell + 1)};
}

/// Set for the bytes that belong to the array; the others belong to the guard band behind it.
SAMEBITS_SHARED Cell inside_array(const Piece& piece, std::uint64_t i) {
  const unsigned bytes = i + 1 == piece.cells ? piece.last_bytes : 16U;
  return {low_bytes(bytes), low_bytes(bytes < 8 ? 0 : bytes - 8)};
}

SAMEBITS_SHARED std::uint64_t blend(std::uint64_t array, std::uint64_t guard, std::uint64_t inside) {
  return (array & inside) | (guard & ~inside);
}

/// What run `run` must find in cell `i`, whose golden value is `want`.
SAMEBITS_SHARED Cell next_cell(const Piece& piece, std::uint64_t i, Cell want, std::uint64_t run) {
  if (piece.role == Role::scratch) {
    want = garbage_cell(run, piece.first_cell + i);
  } else if (is_output(piece)) {
    const Poison poison = poison_for(piece.type, run);
    want = {poison.over(want.low), poison.over(want.high)};
  }
  const Cell inside = inside_array(piece, i);
  return {blend(want.low, piece.guard, inside.low), blend(want.high, piece.guard, inside.high)};
}

}  // namespace samebits
