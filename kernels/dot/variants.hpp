// The variants of `dot`: a launch (variants.cpp) and a plan (plans.cpp) for each.
#pragma once

#include <samebits/kernel.hpp>

namespace samebits::dot {

void launch_kokkos_kernels(const Run& run);
void launch_tuned(const Run& run);
void launch_atomic(const Run& run);
void launch_exact(const Run& run);

Plan plan_kokkos_kernels(const Problem& problem, const Target& target);
Plan plan_tuned(const Problem& problem, const Target& target);
Plan plan_atomic(const Problem& problem, const Target& target);
Plan plan_exact(const Problem& problem, const Target& target);

}  // namespace samebits::dot
