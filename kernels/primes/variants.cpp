// The device code of `primes` and `prime_count`. The plain loop behind them all:
//
//   for (i = 0; i < count; ++i) flags[i] = is_prime(numbers[i]);
#include <Kokkos_Core.hpp>
#include <cstdint>

#include <samebits/run.hpp>

#include "primes/job.hpp"
#include "primes/primality.hpp"
#include "primes/sieve.hpp"

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#include "primes/team_crew.hpp"
#else
#include "primes/core_crew.hpp"
#endif

namespace samebits::primes {
namespace {

struct Indices {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool empty() const { return begin >= end; }
  /// Those of these indices that lie in a tile.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Indices in_tile(std::uint64_t tile, std::uint32_t width) const {
    const std::uint64_t tile_begin = tile * width;
    return {begin > tile_begin ? begin : tile_begin, smaller(end, tile_begin + width)};
  }
};

template <class Number>
struct BruteForce {
  KOKKOS_INLINE_FUNCTION static bool is_prime(std::uint64_t n) { return prime_by_brute_force(static_cast<Number>(n)); }
};

template <class Number>
struct TrialDivision {
  KOKKOS_INLINE_FUNCTION static bool is_prime(std::uint64_t n) {
    return prime_by_trial_division(static_cast<Number>(n));
  }
};

struct MillerRabin {
  KOKKOS_INLINE_FUNCTION static bool is_prime(std::uint64_t n) { return prime_by_miller_rabin(n); }
};

template <class Test>
struct TestEach {
  static constexpr bool sieves = false;
  const std::uint64_t* numbers;
  bool* flags;
  Indices wanted;
  std::uint32_t width;

  KOKKOS_INLINE_FUNCTION bool operator()(const Crew& crew, std::uint64_t tile) const {
    const Indices mine = wanted.in_tile(tile, width);
    for (std::uint64_t i = mine.begin + crew.rank(); i < mine.end; i += crew.size()) {
      flags[i] = Test::is_prime(numbers[i]);
    }
    return !mine.empty();
  }
};

template <bool Complete>
struct SieveFlags {
  static constexpr bool sieves = true;
  SieveTables tables;
  bool* flags;
  Indices wanted;
  std::uint32_t tile_bytes;

  KOKKOS_INLINE_FUNCTION bool operator()(const Crew& crew, std::uint64_t tile) const {
    const Indices mine = wanted.in_tile(tile, tile_bytes * numbers_per_byte);
    if (mine.empty()) {
      return false;
    }
    const Stretch stretch = stretch_at(tables.shape, tile * tile_bytes, tile_bytes);
    sieve<Complete>(crew, tables, stretch);
    const Wheel wheel = tables.shape.wheel;
    std::uint64_t i = mine.begin + crew.rank();
#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
    if (i == stretch.position * numbers_per_byte) {
      i += crew.flag_whole_bytes(wheel, stretch, mine.end - i, flags + i);
    }
#endif
    for (; i < mine.end; i += crew.size()) {
      flags[i] = is_prime_at(crew, wheel, stretch, static_cast<std::uint32_t>(i - stretch.position * numbers_per_byte));
    }
    return true;
  }
};

template <bool Complete>
struct SieveCounts {
  static constexpr bool sieves = true;
  SieveTables tables;
  std::uint32_t* counts;
  std::uint32_t tile_bytes;

  KOKKOS_INLINE_FUNCTION bool operator()(const Crew& crew, std::uint64_t tile) const {
    const Stretch stretch = stretch_at(tables.shape, tile * tile_bytes, tile_bytes);
    sieve<Complete>(crew, tables, stretch);
    for (std::uint32_t byte = 0; byte < stretch.bytes(); byte += segment_bytes) {
      const Stretch segment = stretch_at(tables.shape, stretch.position + byte, segment_bytes);
      const std::uint32_t primes = crew.total(count_share(crew.from_byte(byte), tables.shape.wheel, segment));
      if (crew.rank() == 0) {
        counts[segment.position / segment_bytes] = primes;
      }
    }
    return true;
  }
};

const Job& job_of(const Run& run) { return run.problem().details_as<Job>(); }

template <class Test>
void test_each(const char* label, const Run& run) {
  for_each_tile(label, run,
                TestEach<Test>{run.input<std::uint64_t>("numbers").data(),
                               run.output<bool>("flags").data(),
                               {run.first(), run.last()},
                               test_tile_numbers(job_of(run), run.target())});
}

/// Divides in 32 bits where all the numbers allow it.
template <template <class> class Test>
void divide_each(const char* label, const Run& run) {
  if (job_of(run).largest >> 32U == 0) {
    test_each<Test<std::uint32_t>>(label, run);
  } else {
    test_each<Test<std::uint64_t>>(label, run);
  }
}

SieveTables tables_of(const Run& run) {
  SieveTables tables{job_of(run).sieve, run.input<std::uint32_t>("sieving_primes").data(),
                     run.input<std::uint64_t>("reciprocals").data(), run.input<std::uint32_t>("cofactors").data()};
  if (tables.shape.patterns != 0) {
    tables.patterns = reinterpret_cast<const Pattern*>(run.input<std::uint64_t>("patterns").data());
    tables.pattern_bytes = run.input<std::uint8_t>("pattern_bytes").data();
  }
  return tables;
}

template <template <bool> class Body, class... Fields>
void sieve_each(const char* label, const Run& run, const Fields&... fields) {
  const SieveTables tables = tables_of(run);
  if (tables.shape.complete) {
    for_each_tile(label, run, Body<true>{tables, fields...});
  } else {
    for_each_tile(label, run, Body<false>{tables, fields...});
  }
}

}  // namespace

void launch_brute_force(const Run& run) { divide_each<BruteForce>("primes::brute_force", run); }

void launch_trial_division(const Run& run) { divide_each<TrialDivision>("primes::trial_division", run); }

void launch_miller_rabin(const Run& run) { test_each<MillerRabin>("primes::miller_rabin", run); }

void launch_sieve_flags(const Run& run) {
  sieve_each<SieveFlags>("primes::sieve", run, run.output<bool>("flags").data(), Indices{run.first(), run.last()},
                         flag_tile_bytes(job_of(run).sieve));
}

void launch_sieve_counts(const Run& run) {
  sieve_each<SieveCounts>("prime_count::sieve", run, run.output<std::uint32_t>("counts").data(),
                          count_tile_bytes(job_of(run).sieve, run.target()));
}

}  // namespace samebits::primes
