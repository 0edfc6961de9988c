// The `bool_power` kernel: a square boolean matrix raised to a power, with OR for addition and AND for multiplication.
#pragma once

#include <samebits/kernel.hpp>

namespace samebits::kernels {

Kernel bool_power_kernel();

}  // namespace samebits::kernels
