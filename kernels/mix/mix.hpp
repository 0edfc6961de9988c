// Several kernels, one after another within each run. See docs/kernels/mix.md.
#pragma once

#include <samebits/kernel.hpp>

namespace samebits::kernels {

Kernel mix_kernel();

}  // namespace samebits::kernels
