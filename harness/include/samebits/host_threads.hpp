// Threads for generators and references. They owe nothing to Kokkos or OpenMP, which are under test.
#pragma once

#include <cstdint>
#include <functional>

namespace samebits {

/// Calls `body(begin, end)` for each block of `grain` indices in 0..count-1, on all allowed cores. Every call sees the
/// default floating-point environment, whatever a loaded library has done to the process. Rethrows a body's exception.
void for_each_block(std::uint64_t count, std::uint64_t grain,
                    const std::function<void(std::uint64_t begin, std::uint64_t end)>& body);

}  // namespace samebits
