// What one CPU thread does with its part of the vectors. These are host code so that nothing in them is fused or
// reordered: every vector width gives the same bits.
#pragma once

#include <cstdint>

namespace samebits::dot {

/// Sums chains of `cpu_chain` products in the element type, and the chains in double. `cached` only changes the speed.
double sum_part(const float* x, const float* y, std::uint64_t n, bool cached);
double sum_part(const double* x, const double* y, std::uint64_t n, bool cached);

/// Adds the exact sum to the entries of a Ledger.
void deposit_part(const float* x, const float* y, std::uint64_t n, std::int64_t* entries);
void deposit_part(const double* x, const double* y, std::uint64_t n, std::int64_t* entries);

}  // namespace samebits::dot
