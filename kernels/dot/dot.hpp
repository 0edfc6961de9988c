// The dot product of two f32 or f64 vectors. See docs/kernels/dot.md.
#pragma once

#include <samebits/kernel.hpp>

namespace samebits::kernels {

Kernel dot_kernel();

}  // namespace samebits::kernels
