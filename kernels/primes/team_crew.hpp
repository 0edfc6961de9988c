// A GPU team as the crew of a tile: how tiles reach the teams, and the sieve's innermost loops in shared memory.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include <samebits/run.hpp>

#include "primes/job.hpp"
#include "primes/wheel.hpp"

namespace samebits::primes {

using Member = Kokkos::TeamPolicy<Space>::member_type;

class Crew {
 public:
  using Word = std::uint32_t;
  static constexpr std::uint32_t dense_primes = 128;  ///< to 739, where a lane of a group still has 10 hits

  KOKKOS_INLINE_FUNCTION Crew(const Member& team, Word* words) : team_(&team), words_(words) {
#if defined(__CUDA_ARCH__)
    // Kokkos hands out scratch as a generic pointer, whose atomics are slower than shared memory's own.
    __builtin_assume(__isShared(words_));
#endif
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint32_t rank() const {
    return static_cast<std::uint32_t>(team_->team_rank());
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint32_t size() const {
    return static_cast<std::uint32_t>(team_->team_size());
  }
  KOKKOS_INLINE_FUNCTION void barrier() const { team_->team_barrier(); }

  /// The sum of all members' shares, in the word after the segment. Call it once per tile.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint32_t total(std::uint32_t share) const {
    Word* sum = words_ + segment_bytes / sizeof(Word);
    if (rank() == 0) {
      *sum = 0;
    }
    barrier();
    Kokkos::atomic_add(sum, share);
    barrier();
    return *sum;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Crew from_byte(std::uint32_t byte) const {
    return {*team_, words_ + byte / sizeof(Word)};
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Word word(std::uint32_t index) const { return words_[index]; }
  KOKKOS_INLINE_FUNCTION void set(std::uint32_t index, Word bits) const { Kokkos::atomic_or(words_ + index, bits); }
  KOKKOS_INLINE_FUNCTION void clear(std::uint32_t index, Word bits) const { Kokkos::atomic_and(words_ + index, ~bits); }

  /// A group keeps a chunk in registers while all patterns pass over it.
  KOKKOS_INLINE_FUNCTION void copy_patterns(const SieveTables& tables, const Stretch& segment) const {
    constexpr std::uint32_t words_per_lane = chunk_bytes / sizeof(Word) / lanes;
    for (std::uint32_t chunk = group() * chunk_bytes; chunk < segment.bytes(); chunk += groups() * chunk_bytes) {
      Kokkos::Array<Word, words_per_lane> merged{};
      for (std::uint32_t i = 0; i < tables.shape.patterns; ++i) {
        const Word* source = aligned_source(tables, tables.patterns[i], segment.position + chunk) + lane();
        for (std::size_t k = 0; k < words_per_lane; ++k) {
          merged[k] |= source[k * lanes];
        }
      }
      for (std::size_t k = 0; k < words_per_lane; ++k) {
        words_[chunk / sizeof(Word) + lane() + k * lanes] = merged[k];
      }
    }
  }

  /// A group shares a prime. Four lanes take a stream's hits in turn, so that each moves on by whole words and keeps
  /// its mask.
  KOKKOS_INLINE_FUNCTION void cross_out_dense(const SieveTables& tables, const Stretch& segment, std::uint32_t begin,
                                              std::uint32_t end) const {
    const std::uint32_t stream = lane() % streams;
    const std::uint32_t words = divide_up(segment.bytes(), std::uint32_t{sizeof(Word)});
    for (std::uint32_t i = begin + group(); i < end; i += groups()) {
      const std::uint32_t prime = tables.primes[i];
      const std::uint32_t bit = first_bit(Multiples(tables, i, segment.start), stream) + lane() / streams * 8 * prime;
      const Word mask = 1U << (bit % lanes);
      for (std::uint32_t index = bit / lanes; index < words; index += prime) {
        set(index, mask);
      }
    }
  }

  /// One member takes all streams of a prime.
  KOKKOS_INLINE_FUNCTION void cross_out(const Multiples& multiples, std::uint32_t prime, std::uint32_t length) const {
    Kokkos::Array<std::uint32_t, streams> bits{};
    for (std::uint32_t stream = 0; stream < streams; ++stream) {
      bits[stream] = first_bit(multiples, stream);
    }
    for (std::uint32_t row_end = prime; row_end <= length; row_end += prime) {
      for (std::uint32_t stream = 0; stream < streams; ++stream) {
        set_bit(bits[stream]);
        bits[stream] += 8 * prime;
      }
    }
    for (std::uint32_t stream = 0; stream < streams; ++stream) {
      if (bits[stream] < 8 * length) {
        set_bit(bits[stream]);
      }
    }
  }

 private:
  /// A group has a lane for each bit of a word. It needs no lockstep, so the warp size does not matter.
  static constexpr std::uint32_t lanes = 32;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint32_t lane() const { return rank() % lanes; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint32_t group() const { return rank() / lanes; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint32_t groups() const { return size() / lanes; }

  KOKKOS_INLINE_FUNCTION void set_bit(std::uint32_t bit) const { set(bit / lanes, 1U << (bit % lanes)); }

  KOKKOS_INLINE_FUNCTION static std::uint32_t first_bit(const Multiples& multiples, std::uint32_t stream) {
    std::uint32_t byte = 0;
    multiples.first_byte(stream, byte);
    return 8 * byte + stream;
  }

  /// An odd period is its own inverse modulo 4, which gives the number of periods to the next multiple of 4.
  KOKKOS_INLINE_FUNCTION static const Word* aligned_source(const SieveTables& tables, const Pattern& pattern,
                                                           std::uint64_t position) {
    const std::uint32_t phase = reduce(position, pattern.period, pattern.reciprocal);
    const std::uint32_t periods = (0 - phase) * pattern.period % 4;
    return reinterpret_cast<const Word*>(tables.pattern_bytes + (pattern.begin + phase + periods * pattern.period));
  }

  const Member* team_;
  Word* words_;
};

template <class Body>
struct TeamTile {
  Body body;
  Tiles tiles;

  KOKKOS_INLINE_FUNCTION void operator()(const Member& team) const {
    const std::uint64_t tile = tiles.at(static_cast<std::uint64_t>(team.league_rank()));
    void* words = team.team_scratch(0).get_shmem(Body::sieves ? team_sieve_bytes : 0);
    if (body(Crew(team, static_cast<Crew::Word*>(words)), tile) && team.team_rank() == 0) {
      tiles.record(tile);
    }
  }
};

/// Calls `body(crew, tile)`, which says whether the tile had any work, with a team for each tile.
template <class Body>
void for_each_tile(const char* label, const Run& run, const Body& body) {
  const Tiles tiles = run.tiles();
  Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<largest_team>> policy(run.space(), static_cast<int>(tiles.count()),
                                                                       run.team_size());
  policy.set_scratch_size(0, Kokkos::PerTeam(Body::sieves ? team_sieve_bytes : 0));
  Kokkos::parallel_for(label, lightweight(policy), TeamTile<Body>{body, tiles});
}

}  // namespace samebits::primes
