// A source of telemetry. Any call into one may block for ever when its driver is stuck, so sensors live on threads
// that can be abandoned.
#pragma once

#include <pthread.h>

#include <csignal>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "core/telemetry.hpp"

namespace samebits {

struct Reading {
  TelemetrySample sample{};
  std::optional<std::vector<std::uint64_t>> xids{};  ///< since the reading before
};

struct Sensor {
  std::string source{};             ///< its name, or why there is none
  std::function<Reading()> read{};  ///< empty if there is none
};

/// Runs `work`, which owns all that it touches, on a thread that nobody joins. The thread takes no signals, nor do
/// those that a driver starts from it.
inline void run_detached(std::function<void()> work) {
  sigset_t all{};
  sigset_t before{};
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(std::move(work)).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace samebits
