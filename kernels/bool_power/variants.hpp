// The variants: their table, which is host code, and their launch functions, which see Kokkos.
#pragma once

#include <vector>

#include <samebits/kernel.hpp>

namespace samebits::kernels::bool_power {

std::vector<Variant> variants();

void launch_per_element(const Run& run);
void launch_gemm(const Run& run);
void launch_packed(const Run& run);
void launch_tensor(const Run& run);

}  // namespace samebits::kernels::bool_power
