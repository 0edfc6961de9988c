// The controls of a stand-in for NVML with two cards: "GPU-aaaa" at 0000:3b:00.0 is index 2 and offers everything,
// and "GPU-bbbb" at 0000:1a:00.0 is index 5 and offers only its temperature.
#pragma once

#include <atomic>
#include <cstdint>

struct MockNvml {
  std::atomic<bool> starts = true;
  std::atomic<bool> stuck = false;  ///< calls do not return while this is set
  std::atomic<int> calls_stuck = 0;
  std::atomic<bool> lost = false;  ///< the card has fallen off the bus
  std::atomic<std::uint64_t> uncorrected = 7;
  std::atomic<std::uint64_t> pending_xid = 0;
};

MockNvml& mock_nvml();
