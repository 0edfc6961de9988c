// What this process has been given to work with, and the choice of devices within it. Nothing here looks at the
// machine, so any machine can be tested.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "machine/cpus.hpp"
#include "machine/launcher.hpp"
#include "machine/placement.hpp"

namespace samebits {

struct Allotment {
  Cpus cpus{};
  std::function<Cpus()> hardware_order{};
  std::optional<int> quota{};           ///< of the cgroup in cores, or OMP_THREAD_LIMIT if that is less
  std::optional<int> openmp_threads{};  ///< OMP_NUM_THREADS
  Rank rank{};                          ///< without a launcher, the only one
  Cpus launcher_cpus{};                 ///< what the launcher had to hand out
  bool own_gpus = false;                ///< the launcher shows each rank only its own GPUs
};

std::vector<Placement> place(const std::vector<Device>& visible, const DeviceRequest& request,
                             const Allotment& allotment);

/// The cores of each sub-device; one set if the CPU is not partitioned.
std::vector<Cpus> choose_cpus(const DeviceRequest& request, const Allotment& allotment);

/// Neighbours stay together.
std::vector<Cpus> split_evenly(const Cpus& cpus, std::size_t parts, const Cpus& hardware_order);

/// Positions in `visible`.
std::vector<std::size_t> choose_gpus(const std::vector<Device>& visible, std::string_view wanted,
                                     const Allotment& allotment);

/// Throws the InputError that lists the known devices.
[[noreturn]] void refuse_device(const std::vector<Device>& visible, std::string_view wanted,
                                std::string_view reason = "there is no such device");

}  // namespace samebits
