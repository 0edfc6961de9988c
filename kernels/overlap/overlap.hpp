// The common bits of every pair of rows of a matrix, in one sum for each tile. See docs/kernels/overlap.md.
#pragma once

#include <samebits/kernel.hpp>

namespace samebits::kernels {

Kernel overlap_kernel();

}  // namespace samebits::kernels
