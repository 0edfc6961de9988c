// Sieving primes, wheel tables and patterns. They say where each stream starts; the device does the sieving.
#include "primes/sieve_inputs.hpp"

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <primesieve.hpp>

namespace samebits::primes {
namespace {

constexpr std::uint32_t first_sieving_prime = 7;

// Every stretch looks at every sieving prime. Past these limits that costs more than testing what a shallow sieve
// leaves.
constexpr std::uint64_t shallow_limit = std::uint64_t{1} << 16U;
constexpr std::uint64_t deep_limit = std::uint64_t{1} << 24U;
constexpr std::uint64_t limit_per_number = 16;

// All patterns together must stay in a second-level cache, and each must repeat often enough to earn its place.
constexpr std::uint64_t longest_period = 28000;
constexpr std::uint64_t fewest_repeats = 64;

Wheel wheel_from(std::uint64_t first) {
  Wheel wheel;
  for (std::uint32_t offset = 0; offset < numbers_per_byte; ++offset) {
    if (std::gcd(first % numbers_per_byte + offset, numbers_per_byte) == 1) {
      wheel.offsets |= std::uint64_t{offset} << (8 * count_ones(wheel.spokes));
      wheel.spokes |= 1U << offset;
    }
  }
  return wheel;
}

std::uint32_t stored_bytes(const Pattern& pattern) { return 4 * pattern.period + chunk_bytes; }

/// Groups neighbouring primes for as long as at least two fit in a period.
void choose_patterns(SieveInputs& sieve) {
  SieveShape& shape = sieve.shape;
  const std::uint64_t longest = std::min(longest_period, shape.count / numbers_per_byte / fewest_repeats);
  for (std::uint32_t begin = 0; shape.patterns < max_patterns; ++shape.patterns) {
    std::uint32_t period = 1;
    std::uint32_t end = shape.pattern_primes;
    for (; end < shape.primes && std::uint64_t{period} * sieve.primes[end] <= longest; ++end) {
      period *= sieve.primes[end];
    }
    if (end < shape.pattern_primes + 2) {
      return;
    }
    sieve.patterns.push_back({reciprocal_of(period), period, begin});
    begin += stored_bytes(sieve.patterns.back());
    shape.pattern_primes = end;
  }
}

/// SieveTables::cofactors for each remainder of a prime by 30.
std::array<std::uint32_t, numbers_per_byte> cofactors_by_remainder(const SieveShape& shape) {
  std::array<std::uint32_t, numbers_per_byte> cofactors{};
  const auto behind = static_cast<std::uint32_t>(numbers_per_byte - shape.first % numbers_per_byte);
  for (std::uint32_t remainder = 0; remainder < numbers_per_byte; ++remainder) {
    for (std::uint32_t cofactor = 1; cofactor < numbers_per_byte; cofactor += 2) {
      const std::uint32_t offset = (remainder * cofactor + behind) % numbers_per_byte;
      if (shape.wheel.holds(offset)) {
        cofactors[remainder] |= cofactor / 2 << (4 * shape.wheel.bits_before(offset));
      }
    }
  }
  return cofactors;
}

void draw_multiples(const SieveShape& shape, std::uint32_t prime, std::span<std::uint8_t> bytes) {
  const auto end = static_cast<std::uint32_t>(bytes.size()) * numbers_per_byte;
  for (auto offset = static_cast<std::uint32_t>(prime - shape.first % prime) % prime; offset < end; offset += prime) {
    if (shape.wheel.holds(offset)) {
      const std::uint32_t bit = shape.wheel.bits_before(offset);
      bytes[bit / streams] |= static_cast<std::uint8_t>(1U << (bit % streams));
    }
  }
}

void fill_patterns(const SieveInputs& sieve, Arrays& inputs) {
  std::memcpy(inputs.get<std::uint64_t>("patterns").data(), sieve.patterns.data(),
              sieve.patterns.size() * sizeof(Pattern));
  for (const Pattern& pattern : sieve.patterns) {
    const auto bytes = inputs.get<std::uint8_t>("pattern_bytes").subspan(pattern.begin, stored_bytes(pattern));
    for (const std::uint32_t prime : std::span(sieve.primes).first(sieve.shape.pattern_primes)) {
      if (pattern.period % prime == 0) {
        draw_multiples(sieve.shape, prime, bytes);
      }
    }
  }
}

}  // namespace

SieveInputs choose_sieve_inputs(std::uint64_t first, std::uint64_t count) {
  const std::uint64_t root = mpz_class(sqrt(mpz_class(first + (count - 1)))).get_ui();
  SieveInputs sieve;
  SieveShape& shape = sieve.shape;
  shape.first = first;
  shape.count = count;
  shape.wheel = wheel_from(first);
  shape.complete = root <= shallow_limit || (root <= deep_limit && root / limit_per_number <= count);
  shape.limit = std::max(first_sieving_prime, static_cast<std::uint32_t>(shape.complete ? root : shallow_limit));
  primesieve::generate_primes(first_sieving_prime, shape.limit, &sieve.primes);
  shape.primes = static_cast<std::uint32_t>(sieve.primes.size());
  choose_patterns(sieve);
  return sieve;
}

std::vector<ArraySpec> specs_of(const SieveInputs& sieve) {
  using enum ElementType;
  const std::uint64_t primes = sieve.primes.size();
  std::vector<ArraySpec> specs{
      {"sieving_primes", u32, primes}, {"reciprocals", u64, primes}, {"cofactors", u32, primes}};
  if (!sieve.patterns.empty()) {
    specs.push_back({"patterns", bits64, sieve.patterns.size() * sizeof(Pattern) / sizeof(std::uint64_t)});
    specs.push_back({"pattern_bytes", u8, sieve.patterns.back().begin + stored_bytes(sieve.patterns.back())});
  }
  return specs;
}

void fill_tables(const SieveInputs& sieve, Arrays& inputs) {
  const auto cofactors = cofactors_by_remainder(sieve.shape);
  std::ranges::copy(sieve.primes, inputs.get<std::uint32_t>("sieving_primes").begin());
  std::ranges::transform(sieve.primes, inputs.get<std::uint64_t>("reciprocals").begin(),
                         [](std::uint32_t prime) { return reciprocal_of(prime * numbers_per_byte); });
  std::ranges::transform(sieve.primes, inputs.get<std::uint32_t>("cofactors").begin(),
                         [&](std::uint32_t prime) { return cofactors[prime % numbers_per_byte]; });
  if (!sieve.patterns.empty()) {
    fill_patterns(sieve, inputs);
  }
}

}  // namespace samebits::primes
