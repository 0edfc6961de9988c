// A stand-in for libnvidia-ml.so.1. It is an old driver, which knows throttle reasons only by their former name.
// For tests in another process, MOCK_NVML=failing makes ECC errors pile up and MOCK_NVML=stuck stops it at sampling.
#include "mock_nvml.hpp"

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>

MockNvml& mock_nvml() {
  static MockNvml controls;
  return controls;
}

namespace {

constexpr int success = 0;
constexpr int not_supported = 3;
constexpr int not_found = 6;
constexpr int driver_not_loaded = 9;
constexpr int timed_out = 10;
constexpr int gpu_is_lost = 15;

struct Card {
  std::string_view uuid;
  std::string_view address;
  unsigned index;
  bool offers_everything;
};

struct Event {
  const Card* card;
  std::uint64_t type;
  std::uint64_t data;
};

constexpr std::array<Card, 2> cards{{{"GPU-aaaa", "0000:3b:00.0", 2, true}, {"GPU-bbbb", "0000:1a:00.0", 5, false}}};

bool told_to_be(std::string_view mood) {
  const char* const told = std::getenv("MOCK_NVML");
  return told != nullptr && told == mood;
}

void wait_while_stuck() {
  ++mock_nvml().calls_stuck;
  while (mock_nvml().stuck) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  --mock_nvml().calls_stuck;
}

template <class Value>
int answer(bool offered, Value* out, Value value) {
  wait_while_stuck();
  if (mock_nvml().lost) {
    return gpu_is_lost;
  }
  *out = offered ? value : 0;
  return offered ? success : not_supported;
}

int look_up(std::string_view Card::*key, std::string_view wanted, const Card** out) {
  for (const Card& card : cards) {
    if (card.*key == wanted) {
      *out = &card;
      return success;
    }
  }
  return not_found;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {
int nvmlInit_v2() {
  wait_while_stuck();
  return mock_nvml().starts ? success : driver_not_loaded;
}
int nvmlSystemGetDriverVersion(char* text, unsigned size) {
  std::snprintf(text, size, "470.57.02");
  return success;
}
int nvmlDeviceGetHandleByUUID(const char* uuid, const Card** out) { return look_up(&Card::uuid, uuid, out); }
int nvmlDeviceGetHandleByPciBusId_v2(const char* id, const Card** out) { return look_up(&Card::address, id, out); }
int nvmlDeviceGetIndex(const Card* card, unsigned* out) { return answer(true, out, card->index); }
int nvmlDeviceGetTemperature(const Card* /*card*/, int sensor, unsigned* out) { return answer(sensor == 0, out, 61U); }
int nvmlDeviceGetPowerUsage(const Card* card, unsigned* out) { return answer(card->offers_everything, out, 312500U); }
int nvmlDeviceGetClockInfo(const Card* card, int clock, unsigned* out) {
  return answer(card->offers_everything, out, clock == 2 ? 2619U : 1980U);
}
int nvmlDeviceGetUtilizationRates(const Card* card, unsigned* gpu_and_memory) {
  gpu_and_memory[1] = 40;
  return answer(card->offers_everything, gpu_and_memory, 98U);
}
int nvmlDeviceGetCurrentClocksThrottleReasons(const Card* card, std::uint64_t* out) {
  return answer(card->offers_everything, out, std::uint64_t{0x1044});
}
int nvmlDeviceGetTotalEccErrors(const Card* card, int kind, int counter, std::uint64_t* out) {
  if (told_to_be("failing")) {
    ++mock_nvml().uncorrected;
    mock_nvml().pending_xid = 48;
  }
  if (told_to_be("stuck")) {
    mock_nvml().stuck = true;
  }
  return answer(card->offers_everything && counter == 0, out, kind == 1 ? mock_nvml().uncorrected.load() : 100);
}
int nvmlEventSetCreate(void** out) {
  *out = &mock_nvml();
  return success;
}
int nvmlEventSetFree(void* /*set*/) { return success; }
int nvmlDeviceRegisterEvents(const Card* card, std::uint64_t types, void* /*set*/) {
  return card->offers_everything && types == 8 ? success : not_supported;
}
int nvmlEventSetWait_v2(void* /*set*/, Event* event, unsigned /*milliseconds*/) {
  *event = {cards.data(), 8, mock_nvml().pending_xid.exchange(0)};
  return event->data != 0 ? success : timed_out;
}
}
// NOLINTEND(readability-identifier-naming)
