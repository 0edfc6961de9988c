// The two kernels about prime numbers.
#pragma once

#include <samebits/kernel.hpp>

namespace samebits::kernels {

/// `primes`: a flag for each number of a range or a list.
Kernel primes_kernel();

/// `prime_count`: a count for each segment of a range.
Kernel prime_count_kernel();

}  // namespace samebits::kernels
