// The segmented sieve of Eratosthenes, for every backend. A stretch needs nothing from the one before it, so any unit
// can take any stretch.
//
// A Crew is whoever sieves one stretch, a GPU team (team_crew.hpp) or one CPU core (core_crew.hpp), together with the
// memory that holds the bits. It supplies the innermost loops.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "primes/primality.hpp"
#include "primes/wheel.hpp"

namespace samebits::primes {

template <class Crew>
inline constexpr std::uint32_t word_bits = 8 * sizeof(typename Crew::Word);

/// How many words hold the first `numbers` numbers of a stretch.
template <class Crew>
KOKKOS_INLINE_FUNCTION std::uint32_t words_for(const Wheel& wheel, std::uint32_t numbers) {
  return divide_up(wheel.bits_before(numbers), word_bits<Crew>);
}

/// Crosses out every multiple of every sieving prime. The dense primes go over one segment at a time, while it is in
/// the fastest memory; the sparse ones hit too seldom to be worth starting that often.
template <class Crew>
KOKKOS_INLINE_FUNCTION void cross_out_multiples(const Crew& crew, const SieveTables& tables, const Stretch& stretch) {
  const SieveShape& shape = tables.shape;
  const std::uint32_t dense = smaller(shape.primes, Crew::dense_primes);
  for (std::uint32_t byte = 0; byte < stretch.bytes(); byte += segment_bytes) {
    const Stretch segment = stretch_at(shape, stretch.position + byte, smaller(stretch.bytes() - byte, segment_bytes));
    const Crew part = crew.from_byte(byte);
    part.copy_patterns(tables, segment);
    crew.barrier();
    part.cross_out_dense(tables, segment, shape.pattern_primes, dense);
  }
  for (std::uint32_t i = dense + crew.rank(); i < shape.primes && stretch.needs(tables.primes[i]); i += crew.size()) {
    crew.cross_out(Multiples(tables, i, stretch.start), tables.primes[i], stretch.bytes());
  }
}

/// Crosses out what is neither prime nor a multiple: the number 1, and the last word's bits past the end.
template <class Crew>
KOKKOS_INLINE_FUNCTION void cross_out_edges(const Crew& crew, const Wheel& wheel, const Stretch& stretch) {
  using Word = typename Crew::Word;
  const std::uint32_t bits = wheel.bits_before(stretch.numbers);
  if (bits % word_bits<Crew> != 0) {
    crew.set(bits / word_bits<Crew>, ~Word{0} << (bits % word_bits<Crew>));
  }
  if (stretch.start <= 1) {
    crew.set(0, 1);
  }
}

/// A sieving prime is its own first multiple. Undoing that here keeps a test out of the innermost loops.
template <class Crew>
KOKKOS_INLINE_FUNCTION void restore_sieving_primes(const Crew& crew, const SieveTables& tables,
                                                   const Stretch& stretch) {
  for (std::uint32_t i = crew.rank(); i < tables.shape.primes; i += crew.size()) {
    const std::uint32_t prime = tables.primes[i];
    if (prime >= stretch.start && prime <= stretch.last()) {
      const std::uint32_t bit = tables.shape.wheel.bits_before(static_cast<std::uint32_t>(prime - stretch.start));
      crew.clear(bit / word_bits<Crew>, typename Crew::Word{1} << (bit % word_bits<Crew>));
    }
  }
}

template <class Crew>
KOKKOS_INLINE_FUNCTION void test_survivors(const Crew& crew, const Wheel& wheel, const Stretch& stretch) {
  using Word = typename Crew::Word;
  for (std::uint32_t i = crew.rank(); i < words_for<Crew>(wheel, stretch.numbers); i += crew.size()) {
    for (Word left = ~crew.word(i); left != 0; left &= left - 1) {
      const Word lowest = left & (0 - left);
      if (!prime_by_miller_rabin(stretch.start + wheel.offset_of(i * word_bits<Crew> + count_ones(lowest - 1)))) {
        crew.set(i, lowest);
      }
    }
  }
}

/// Leaves a bit clear exactly for the primes of the stretch, for all of the crew to see. `Complete` is
/// SieveShape::complete: as a template parameter it keeps Miller-Rabin's registers out of the usual kernel.
template <bool Complete, class Crew>
KOKKOS_INLINE_FUNCTION void sieve(const Crew& crew, const SieveTables& tables, const Stretch& stretch) {
  cross_out_multiples(crew, tables, stretch);
  if (crew.rank() == 0) {
    cross_out_edges(crew, tables.shape.wheel, stretch);
  }
  crew.barrier();
  if (stretch.start <= tables.shape.limit) {
    restore_sieving_primes(crew, tables, stretch);
    crew.barrier();
  }
  if constexpr (!Complete) {
    test_survivors(crew, tables.shape.wheel, stretch);
    crew.barrier();
  }
}

/// Reads a sieved stretch.
template <class Crew>
KOKKOS_INLINE_FUNCTION bool is_prime_at(const Crew& crew, const Wheel& wheel, const Stretch& stretch,
                                        std::uint32_t offset) {
  if (!wheel.holds(offset)) {
    return is_wheel_prime(stretch.start + offset);
  }
  const std::uint32_t bit = wheel.bits_before(offset);
  return ((crew.word(bit / word_bits<Crew>) >> (bit % word_bits<Crew>)) & 1U) == 0;
}

/// This member's share of the primes in a sieved segment.
template <class Crew>
KOKKOS_INLINE_FUNCTION std::uint32_t count_share(const Crew& crew, const Wheel& wheel, const Stretch& segment) {
  std::uint32_t primes = 0;
  const std::uint32_t words = words_for<Crew>(wheel, segment.numbers);
  for (std::uint32_t i = crew.rank(); i < words; i += crew.size()) {
    primes += count_ones(static_cast<typename Crew::Word>(~crew.word(i)));
  }
  for (std::uint64_t n = segment.start; crew.rank() == 0 && n <= 5 && n <= segment.last(); ++n) {
    primes += is_wheel_prime(n) ? 1 : 0;
  }
  return primes;
}

}  // namespace samebits::primes
