// Small kernels that each aim at one known way in which toolchains and drivers fail. See docs/kernels/probes.md.
#pragma once

#include <vector>

#include <samebits/kernel.hpp>

namespace samebits::kernels {

std::vector<Kernel> probe_kernels();

}  // namespace samebits::kernels
