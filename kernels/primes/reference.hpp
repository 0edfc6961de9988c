// The expected outputs, from primesieve and GMP.
#pragma once

#include <cstdint>
#include <span>

namespace samebits::primes {

void flag_list(std::span<const std::uint64_t> numbers, std::span<bool> flags);

/// Sets the flags of the primes from `first` on. The others are left as they are.
void flag_range(std::uint64_t first, std::span<bool> flags);

/// Adds each prime of the range to the count of its segment.
void count_range(std::uint64_t first, std::uint64_t count, std::span<std::uint32_t> counts);

}  // namespace samebits::primes
