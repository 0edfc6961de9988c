// The host's part of the sieve: choosing the sieving primes and patterns for a range, and filling in their tables.
#pragma once

#include <cstdint>
#include <vector>

#include <samebits/array.hpp>

#include "primes/wheel.hpp"

namespace samebits::primes {

struct SieveInputs {
  SieveShape shape;
  std::vector<std::uint32_t> primes;
  std::vector<Pattern> patterns;
};

/// For `count` numbers from `first` on: at least one, and none past 2^64 - 1.
SieveInputs choose_sieve_inputs(std::uint64_t first, std::uint64_t count);

std::vector<ArraySpec> specs_of(const SieveInputs& sieve);

/// Fills the arrays that `specs_of` names.
void fill_tables(const SieveInputs& sieve, Arrays& inputs);

}  // namespace samebits::primes
