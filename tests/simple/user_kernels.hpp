// Kernels written with <samebits/samebits.hpp>, right and wrong.
#pragma once

#include <vector>

#include <samebits/kernel.hpp>

std::vector<samebits::Kernel> user_kernels();
