// The open device, as host code sees it: one ordered queue of copies, variants' launches and checks.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include <samebits/launch_state.hpp>

#include "worker/check_data.hpp"
#include "worker/vendor/runtime.hpp"

namespace samebits {

class DeviceQueue {
 public:
  /// Initialises Kokkos and finalises it at the end, unless the program has done so itself. 0 threads for the default.
  DeviceQueue(int ordinal, int threads);
  ~DeviceQueue();
  DeviceQueue(const DeviceQueue&) = delete;
  DeviceQueue& operator=(const DeviceQueue&) = delete;

  [[nodiscard]] const Target& target() const { return target_; }

  void launch(const Variant& variant, const LaunchState& state) const;
  void check(const CheckLaunch& launch) const;
  /// Applies patches[cursor->slot + slot] to the arena.
  void patch(Cell* arena, const Patch* patches, const BatchCursor* cursor, std::uint32_t slot) const;
  void advance(BatchCursor* cursor, std::uint32_t slots) const;

  void fill(void* to, int byte, std::uint64_t bytes) const { vendor::fill(stream_, to, byte, bytes); }
  /// Returns once the copy, and all before it, is done.
  void copy(void* to, const void* from, std::uint64_t bytes) const {
    vendor::copy(stream_, to, from, bytes);
    wait();
  }
  void wait() const { vendor::wait(stream_); }
  [[nodiscard]] vendor::Stream stream() const { return stream_; }

 private:
  struct Instance;
  bool owns_kokkos_;
  Target target_;
  std::unique_ptr<Instance> instance_;
  vendor::Stream stream_ = nullptr;
};

}  // namespace samebits
