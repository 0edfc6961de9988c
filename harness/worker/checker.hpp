// The on-device checker. One launch compares every element, restores guards and inputs, poisons the outputs for the
// next run and dirties scratch, so a run costs one extra pass over memory and no trip to the host.
//
// It runs on the device under suspicion, so it leans on as little as it can: loads, stores and integer atomics.
#pragma once

#include <Kokkos_Core.hpp>

#include "worker/check_data.hpp"

namespace samebits {

/// One thread's part of one launch. The threads of a team take every `stride`th cell of a piece.
template <int Width>
class CheckerThread {
 public:
  KOKKOS_INLINE_FUNCTION CheckerThread(const CheckLaunch& launch, std::uint64_t rank, std::uint64_t stride)
      : launch_(launch),
        rank_(rank),
        stride_(stride),
        slot_(launch.cursor->slot + launch.slot),
        run_(launch.cursor->first_run + slot_),
        next_run_(launch.mode == CheckMode::check ? run_ + 1 : run_) {}

  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint64_t next_run() const { return next_run_; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION RunRecord& record() const { return launch_.records[slot_]; }

  /// Returns the number of cells that this thread dealt with.
  KOKKOS_INLINE_FUNCTION std::uint64_t visit(const Piece& piece) {
    Cell* const live = launch_.arena + piece.first_cell;
    const Poison poison = poison_for(piece.type, next_run_);
    const std::uint64_t whole = piece.cells - (piece.last_bytes == sizeof(Cell) ? 0 : 1);
    const bool fill = launch_.mode == CheckMode::fill;
    std::uint64_t i = rank_;
    if (piece.role == Role::scratch) {
      for (const std::uint64_t run = next_run_, first = piece.first_cell; i < whole; i += stride_) {
        live[i] = {garbage(run, 2 * (first + i)), garbage(run, 2 * (first + i) + 1)};
      }
    } else if (fill) {
      const Poison change = is_output(piece) ? poison : Poison{~std::uint64_t{0}, 0};
      for (; i < whole; i += stride_) {
        const Cell want = golden_cell(piece, i);
        live[i] = {change.over(want.low), change.over(want.high)};
      }
    } else if (piece.role != Role::bounded) {
      i = piece.golden != nullptr ? sweep<Width, true>(piece, poison, i, whole)
                                  : sweep<Width, false>(piece, poison, i, whole);
    }
    RunRecord found;
    for (; i < piece.cells; i += stride_) {
      inspect(piece, i, found);
    }
    publish(found);
    return (i - rank_) / stride_;
  }

 private:
  KOKKOS_INLINE_FUNCTION static bool is_output(const Piece& piece) {
    return piece.role == Role::exact || piece.role == Role::bounded || piece.role == Role::canary;
  }

  KOKKOS_INLINE_FUNCTION static Cell golden_cell(const Piece& piece, std::uint64_t i) {
    return piece.golden != nullptr ? piece.golden[i] : Cell{piece.constant, piece.constant};
  }

  /// The path of a passing run: `Cells` loads in flight, one branch, `Cells` stores. Returns the cell at which
  /// `inspect` must go on: the first past `end`, or the first of a group that holds a difference.
  template <int Cells, bool HasGolden>
  KOKKOS_INLINE_FUNCTION std::uint64_t sweep(const Piece& piece, const Poison poison, std::uint64_t i,
                                             std::uint64_t end) {
    Cell* const __restrict__ live = launch_.arena + piece.first_cell;
    const Cell* const __restrict__ golden = piece.golden;
    const Cell constant{piece.constant, piece.constant};
    const bool poisons = is_output(piece);
    const std::uint64_t stride = stride_;
    for (; i + (Cells - 1) * stride < end; i += Cells * stride) {
      Cell want[Cells];  // NOLINT(modernize-avoid-c-arrays): registers
      Cell difference{0, 0};
      for (unsigned k = 0; k < Cells; ++k) {
        const Cell got = live[i + k * stride];
        want[k] = HasGolden ? golden[i + k * stride] : constant;
        difference.low |= got.low ^ want[k].low;
        difference.high |= got.high ^ want[k].high;
      }
      if ((difference.low | difference.high) != 0) {
        alarmed_ = true;
        return i;
      }
      for (unsigned k = 0; poisons && k < Cells; ++k) {
        live[i + k * stride] = {poison.over(want[k].low), poison.over(want[k].high)};
      }
    }
    if constexpr (Cells > 1) {
      return sweep<1, HasGolden>(piece, poison, i, end);
    } else {
      return i;
    }
  }

  /// The general path, for a cell that is wrong, bounded, or partly past the end of its array.
  KOKKOS_INLINE_FUNCTION void inspect(const Piece& piece, std::uint64_t i, RunRecord& found) const {
    Cell& live = launch_.arena[piece.first_cell + i];
    const Cell got = live;
    const Cell want = golden_cell(piece, i);
    const unsigned bytes = i + 1 == piece.cells ? piece.last_bytes : 16U;
    live = {inspect_word(piece, 2 * i, got.low, want.low, bytes < 8 ? bytes : 8, found),
            inspect_word(piece, 2 * i + 1, got.high, want.high, bytes < 8 ? 0 : bytes - 8, found)};
  }

  /// Only the first `bytes` of the word belong to the array. Returns what the next run must find there.
  KOKKOS_INLINE_FUNCTION std::uint64_t inspect_word(const Piece& piece, std::uint64_t word, std::uint64_t got,
                                                    std::uint64_t want, unsigned bytes, RunRecord& found) const {
    const std::uint64_t inside = low_bytes(bytes);
    const std::uint64_t place = 2 * piece.first_cell + word;
    if (launch_.mode != CheckMode::fill) {
      const bool steady = piece.role == Role::guard || piece.role == Role::input;
      const std::uint64_t damaged = (steady ? (got ^ want) & inside : 0) | ((got ^ piece.guard) & ~inside);
      if (damaged != 0) {
        ++(piece.role == Role::input && (damaged & inside) != 0 ? found.input_words : found.guard_words);
        found.signature += mix(damaged + mix(place));
        note_damage({place, got ^ damaged, got});
      }
      if (piece.role == Role::canary) {
        found.canary += got != want ? got : 0;
      } else if (is_output(piece) && (piece.role == Role::bounded || ((got ^ want) & inside) != 0)) {
        judge_elements(piece, word, got, want, bytes, found);
      }
    }
    const std::uint64_t next = piece.role == Role::scratch ? garbage(next_run_, place)
                               : is_output(piece)          ? poison_for(piece.type, next_run_).over(want)
                                                           : want;
    return (next & inside) | (piece.guard & ~inside);
  }

  KOKKOS_INLINE_FUNCTION void judge_elements(const Piece& piece, std::uint64_t word, std::uint64_t got,
                                             std::uint64_t want, unsigned bytes, RunRecord& found) const {
    const std::uint64_t poison = poison_for(piece.type, run_).over(want);
    const Counter wrong_before = found.wrong_elements;
    for (unsigned byte = 0; byte < bytes; byte += piece.element_size) {
      const auto part = [&](std::uint64_t whole) { return whole >> (8 * byte) & low_bytes(piece.element_size); };
      const std::uint64_t value = part(got);
      if (value == part(want)) {
        continue;
      }
      // The poison changes, but an element that is never written is the same fault each time.
      const bool unwritten = value == part(poison);
      found.signature += mix((unwritten ? part(want) : value) + mix(16 * piece.first_cell + 8 * word + byte));
      if (piece.role == Role::bounded && !unwritten &&
          within(piece.type, value, part(want), part(word_of(piece.lowest, word)), part(word_of(piece.highest, word)),
                 found)) {
        continue;
      }
      if (found.wrong_elements++ == 0 && piece.tiled) {
        const std::uint64_t tile =
            tile_of(launch_.tiling, piece.first_element + (8 * word + byte) / piece.element_size);
        found.first_wrong = ~(tile << 16U | launch_.tile_units[tile]);
      }
    }
    if (launch_.mode != CheckMode::check) {
      return;
    }
    // A bounded output differs from its golden copy even where it is right, so until some run fails, each writes all.
    Counter& owner = launch_.evidence->output_run;
    const bool wrong = found.wrong_elements != wrong_before;
    if (wrong ? claim(owner) : owner == 0 || owner == run_ + 1) {
      reinterpret_cast<std::uint64_t*>(piece.kept)[word] = (got ^ want) & low_bytes(bytes);
    }
  }

  KOKKOS_INLINE_FUNCTION static std::uint64_t word_of(const Cell* cells, std::uint64_t word) {
    return word % 2 == 0 ? cells[word / 2].low : cells[word / 2].high;
  }

  KOKKOS_INLINE_FUNCTION static bool within(ElementType type, std::uint64_t value, std::uint64_t reference,
                                            std::uint64_t lowest, std::uint64_t highest, RunRecord& found) {
    if (is_nan(type, value) || is_nan(type, reference)) {
      return is_nan(type, value) && is_nan(type, reference);
    }
    if (ordinal(type, value) < ordinal(type, lowest) || ordinal(type, value) > ordinal(type, highest)) {
      return false;
    }
    Counter& farthest = ordinal(type, value) < ordinal(type, reference) ? found.ulps_below : found.ulps_above;
    const Counter distance = ulps_between(type, value, reference);
    farthest = distance > farthest ? distance : farthest;
    return true;
  }

  /// Whether this run owns the evidence. Runs follow each other on one stream, so only its own threads contend.
  KOKKOS_INLINE_FUNCTION bool claim(Counter& owner) const {
    const Counter mine = run_ + 1;
    if (owner == 0) {
      Kokkos::atomic_exchange(&owner, mine);
      return true;
    }
    return owner == mine;
  }

  KOKKOS_INLINE_FUNCTION void note_damage(const Damage& damage) const {
    Evidence& evidence = *launch_.evidence;
    if (launch_.mode == CheckMode::check && claim(evidence.damage_run)) {
      const Counter index = Kokkos::atomic_fetch_add(&evidence.damaged_words, Counter{1});
      if (index < Evidence::capacity) {
        evidence.damage[index] = damage;
      }
    }
  }

  KOKKOS_INLINE_FUNCTION void publish(RunRecord& found) {
    const auto add = [](Counter& total, Counter amount) {
      if (amount != 0) {
        Kokkos::atomic_add(&total, amount);
      }
    };
    const auto raise = [](Counter& most, Counter amount) {
      if (amount != 0) {
        Kokkos::atomic_fetch_max(&most, amount);
      }
    };
    RunRecord& total = record();
    const bool explained = (found.canary | found.wrong_elements | found.guard_words | found.input_words) != 0;
    add(total.unsteady_reads, alarmed_ && !explained ? 1 : 0);
    alarmed_ = false;
    add(total.canary, found.canary);
    add(total.wrong_elements, found.wrong_elements);
    add(total.guard_words, found.guard_words);
    add(total.input_words, found.input_words);
    add(total.signature, found.signature);
    raise(total.first_wrong, found.first_wrong);
    raise(total.ulps_below, found.ulps_below);
    raise(total.ulps_above, found.ulps_above);
  }

  const CheckLaunch& launch_;
  std::uint64_t rank_;
  std::uint64_t stride_;
  std::uint64_t slot_;
  std::uint64_t run_;
  std::uint64_t next_run_;
  bool alarmed_ = false;
};

}  // namespace samebits
