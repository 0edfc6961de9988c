// The Hamming distance between the two bit strings of each pair. See docs/kernels/hamming.md.
#pragma once

#include <samebits/kernel.hpp>

namespace samebits::kernels {

Kernel hamming_kernel();

}  // namespace samebits::kernels
