// What the host side and the variants agree on: the record of a case, the size of tiles, and the launch functions.
#pragma once

#include <cstdint>

#include <samebits/kernel.hpp>

#include "primes/wheel.hpp"

namespace samebits::primes {

/// Problem::details of both kernels.
struct Job {
  std::uint64_t count = 0;
  std::uint64_t largest = 0;
  double sum = 0;              ///< of all the numbers
  double trial_divisions = 0;  ///< an estimate for all the numbers
  SieveShape sieve{};          ///< empty for a list
};

/// What a core sieves in one go: half of a small second-level cache.
inline constexpr std::uint32_t core_tile_bytes = 8 * segment_bytes;
/// A team's shared memory: a segment, and room for its count.
inline constexpr std::uint32_t team_sieve_bytes = segment_bytes + 8;
inline constexpr int largest_team = 512;

/// The numbers in a tile of the variants that test each number alone.
std::uint32_t test_tile_numbers(const Job& job, const Target& target);
/// The sieve bytes in a tile of `primes`, and in a tile of `prime_count`.
std::uint32_t flag_tile_bytes(const SieveShape& shape);
std::uint32_t count_tile_bytes(const SieveShape& shape, const Target& target);

Plan plan_brute_force(const Problem& problem, const Target& target);
Plan plan_trial_division(const Problem& problem, const Target& target);
Plan plan_miller_rabin(const Problem& problem, const Target& target);
Plan plan_sieve_flags(const Problem& problem, const Target& target);
Plan plan_sieve_counts(const Problem& problem, const Target& target);

void launch_brute_force(const Run& run);
void launch_trial_division(const Run& run);
void launch_miller_rabin(const Run& run);
void launch_sieve_flags(const Run& run);
void launch_sieve_counts(const Run& run);

}  // namespace samebits::primes
