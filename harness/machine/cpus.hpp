// Sets of cores. A core is what the operating system numbers, as in taskset and nproc: one hardware thread.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samebits {

using Cpus = std::vector<int>;

/// Reads "0-3,6" or "0-7:2" into ascending order. Throws an InputError.
Cpus parse_cpus(std::string_view text);

/// "0-3,6"
std::string format_cpus(const Cpus& cpus);

/// Where a process may run, which covers taskset and cpuset cgroups; 0 is this process. Empty if it is gone.
Cpus allowed_cpus(pid_t process = 0);

/// The cores of this cgroup in the order of the hardware: threads of one core, then cores of one cache and of one
/// package, are neighbours. It takes milliseconds, so only a split asks for it. Empty if hwloc cannot tell.
Cpus cpus_in_hardware_order();

/// The tightest CPU quota of this process's cgroup and those above it, in whole cores, rounded up.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace samebits
