// The on-device checker. One launch compares every element, restores guards and inputs, poisons the outputs for the
// next run and dirties scratch, so a run costs one extra pass over memory and no trip to the host.
//
// It runs on the device under suspicion, so it leans on as little as it can: loads, stores and integer atomics.
// This file is the path of a passing run, and is kept short because a small check waits mostly for its own code.
// From the first difference on, the inspector takes over.
#pragma once

#include "worker/cpu_sweep.hpp"
#include "worker/inspector.hpp"

namespace samebits {

/// Takes `Width` cells at a time: all loads in flight together, one branch, then the stores. Returns the first cell
/// that it has not dealt with, and sets `alarmed` if it stopped at a difference.
template <unsigned Width, bool HasGolden>
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t sweep(Cell* __restrict__ live, const Piece& piece, const Stint& stint,
                                                std::uint64_t end, bool& alarmed) {
  static_assert(Width > 1, "the canary's one cell is for `settle`");
  const Cell* __restrict__ const golden = piece.golden;
  const Cell constant{piece.constant, piece.constant};
  const Poison poison = poison_for(piece.type, stint.next_run);
  const bool poisons = is_output(piece);
  const std::uint64_t stride = stint.stride;
  std::uint64_t i = stint.rank;
#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
  i = sweep_words<HasGolden>(live, piece, stint, end, alarmed);
  if (alarmed) {
    return i;
  }
#endif
  for (; i + (Width - 1) * stride < end; i += Width * stride) {
    Cell want[Width];  // NOLINT(modernize-avoid-c-arrays): registers
    Cell difference{0, 0};
    for (unsigned k = 0; k < Width; ++k) {
      const Cell got = live[i + k * stride];
      want[k] = HasGolden ? golden[i + k * stride] : constant;
      difference.low |= got.low ^ want[k].low;
      difference.high |= got.high ^ want[k].high;
    }
    if ((difference.low | difference.high) != 0) {
      alarmed = true;
      break;
    }
    if (poisons) {
      for (unsigned k = 0; k < Width; ++k) {
        live[i + k * stride] = {poison.over(want[k].low), poison.over(want[k].high)};
      }
    }
  }
  return i;
}

/// The same for one cell, which may lie partly past the end of its array. False at a difference.
KOKKOS_FORCEINLINE_FUNCTION bool settle(const CheckLaunch& launch, const Piece& piece, const Stint& stint,
                                        std::uint64_t i) {
  Cell& live = launch.arena[piece.first_cell + i];
  const Cell want = golden_cell(piece, i);
  const Cell inside = inside_array(piece, i);
  const bool fill = launch.mode == CheckMode::fill;
  if (!fill) {
    const Cell got = live;
    const Cell meant = piece.role == Role::scratch ? got : want;
    if (got.low != blend(meant.low, piece.guard, inside.low) ||
        got.high != blend(meant.high, piece.guard, inside.high)) {
      if (piece.role != Role::canary) {
        return false;
      }
      launch.records[stint.slot].canary = got.low + got.high;
    }
  }
  if (fill || piece.role == Role::scratch || is_output(piece)) {
    live = next_cell(piece, i, want, stint.next_run);
  }
  return true;
}

/// One thread's share of one piece. Returns the number of cells in that share.
template <unsigned Width>
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t check_piece(const CheckLaunch& launch, const Piece* listed,
                                                      const Stint& stint) {
  const Piece piece = *listed;
  Cell* const live = launch.arena + piece.first_cell;
  const std::uint64_t whole = piece.cells - (piece.last_bytes == sizeof(Cell) ? 0 : 1);
  const bool compares = launch.mode != CheckMode::fill;
  const bool general = compares && piece.role == Role::bounded;
  bool alarmed = false;
  std::uint64_t i = stint.rank;
  if (piece.role == Role::scratch) {
    for (; i < whole; i += stint.stride) {
      live[i] = garbage_cell(stint.next_run, piece.first_cell + i);
    }
  } else if (!compares) {
    const Poison change = is_output(piece) ? poison_for(piece.type, stint.next_run) : Poison{~std::uint64_t{0}, 0};
    for (; i < whole; i += stint.stride) {
      const Cell want = golden_cell(piece, i);
      live[i] = {change.over(want.low), change.over(want.high)};
    }
  } else if (!general) {
    i = piece.golden != nullptr ? sweep<Width, true>(live, piece, stint, whole, alarmed)
                                : sweep<Width, false>(live, piece, stint, whole, alarmed);
  }
  while (!general && !alarmed && i < piece.cells) {
    alarmed = !settle(launch, piece, stint, i);
    i += alarmed ? 0 : stint.stride;
  }
  if (i < piece.cells) {
    i = inspect_rest(launch, listed, stint, i, alarmed);
  }
  return (i - stint.rank) / stint.stride;
}

/// One thread's share of a launch, as a member of team `team`. Returns the number of cells that it looked at.
template <unsigned Width>
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t check_pieces(const CheckLaunch& launch, std::uint32_t team,
                                                       const Stint& stint) {
  std::uint64_t cells = 0;
  for (std::uint32_t index = team; index < launch.piece_count; index += launch.teams) {
    cells += check_piece<Width>(launch, launch.pieces + index, stint);
  }
  return launch.mode == CheckMode::fill ? 0 : cells;
}

}  // namespace samebits
