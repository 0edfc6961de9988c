// How much host memory this process can still take without being killed for it.
#pragma once

#include <cstdint>

namespace samebits {

/// The smaller of what the system and this container's cgroup leave.
std::uint64_t free_host_memory();

}  // namespace samebits
