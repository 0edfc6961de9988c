// The few NVML calls that samebits makes. Their signatures and constants are those of nvml.h, whose ABI is stable.
#include "machine/nvml.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <future>
#include <memory>
#include <string_view>

namespace samebits {
namespace {

using NvmlHandle = void*;

constexpr int nvml_gpu_temperature = 0;
constexpr int nvml_sm_clock = 1;
constexpr int nvml_memory_clock = 2;
constexpr int nvml_corrected = 0;
constexpr int nvml_uncorrected = 1;
constexpr int nvml_since_driver_load = 0;
constexpr std::uint64_t nvml_xid_event = 8;

struct NvmlUtilization {
  unsigned gpu;
  unsigned memory;
};

struct NvmlEvent {
  NvmlHandle device;
  std::uint64_t type;
  std::uint64_t data;
  unsigned gpu_instance;
  unsigned compute_instance;
};

// NVML is never shut down or unloaded: an abandoned thread may still be inside it.
class Nvml {
 public:
  Nvml() : library_(dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL)) {}

  /// Empty once NVML is ready, otherwise the reason.
  [[nodiscard]] std::string start() const {
    if (library_ == nullptr) {
      return "libnvidia-ml.so.1 is not installed";
    }
    return call("nvmlInit_v2") ? "" : "NVML did not start";
  }

  /// The arguments' types must be the function's. One that this driver lacks fails like an unsupported one.
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    return function != nullptr && function(arguments...) == 0;
  }

  /// For the functions whose last argument receives the answer.
  template <class Value, class... Arguments>
  [[nodiscard]] std::optional<Value> get(const char* name, Arguments... arguments) const {
    Value value{};
    return call(name, arguments..., &value) ? std::optional(value) : std::nullopt;
  }

  // A MIG instance has a UUID that NVML may not know, but the address of its card.
  [[nodiscard]] std::optional<NvmlHandle> card(const Device& device) const {
    const auto handle = get<NvmlHandle>("nvmlDeviceGetHandleByUUID", device.uuid.c_str());
    return handle ? handle : get<NvmlHandle>("nvmlDeviceGetHandleByPciBusId_v2", device.pci_address.c_str());
  }

 private:
  void* library_;
};

NvmlInventory take_inventory(const std::vector<Device>& devices) {
  const Nvml nvml;
  NvmlInventory inventory;
  if (!nvml.start().empty()) {
    return inventory;
  }
  std::array<char, 81> version{};
  if (nvml.call("nvmlSystemGetDriverVersion", version.data(), static_cast<unsigned>(version.size() - 1))) {
    inventory.driver = version.data();
  }
  for (const Device& device : devices) {
    const auto card = nvml.card(device);
    const auto index = card ? nvml.get<unsigned>("nvmlDeviceGetIndex", *card) : std::nullopt;
    if (!index || std::ranges::count(inventory.indices, static_cast<int>(*index)) != 0) {
      inventory.indices.clear();
      break;
    }
    inventory.indices.push_back(static_cast<int>(*index));
  }
  return inventory;
}

std::optional<std::vector<std::string>> throttle_reasons(const Nvml& nvml, NvmlHandle card) {
  auto mask = nvml.get<std::uint64_t>("nvmlDeviceGetCurrentClocksEventReasons", card);
  if (!mask) {
    mask = nvml.get<std::uint64_t>("nvmlDeviceGetCurrentClocksThrottleReasons", card);  // its name before driver 535
  }
  if (!mask) {
    return std::nullopt;
  }
  constexpr std::array<std::string_view, 9> by_bit{"idle",        "application_clocks", "sw_power_cap",
                                                   "hw_slowdown", "sync_boost",         "sw_thermal",
                                                   "hw_thermal",  "hw_power_brake",     "display_clocks"};
  std::vector<std::string> reasons;
  for (std::size_t bit = 0; bit < 64; ++bit) {
    if ((*mask >> bit & 1U) != 0) {
      reasons.push_back(bit < by_bit.size() ? std::string(by_bit.at(bit)) : "bit_" + std::to_string(bit));
    }
  }
  return reasons;
}

TelemetrySample read_card(const Nvml& nvml, NvmlHandle card) {
  TelemetrySample sample;
  sample.temperature_c = nvml.get<unsigned>("nvmlDeviceGetTemperature", card, nvml_gpu_temperature);
  if (const auto milliwatts = nvml.get<unsigned>("nvmlDeviceGetPowerUsage", card)) {
    sample.power_w = *milliwatts / 1e3;
  }
  sample.core_mhz = nvml.get<unsigned>("nvmlDeviceGetClockInfo", card, nvml_sm_clock);
  sample.memory_mhz = nvml.get<unsigned>("nvmlDeviceGetClockInfo", card, nvml_memory_clock);
  if (const auto utilization = nvml.get<NvmlUtilization>("nvmlDeviceGetUtilizationRates", card)) {
    sample.busy_percent = utilization->gpu;
  }
  sample.throttle_reasons = throttle_reasons(nvml, card);
  const auto ecc_errors = [&](int kind) {
    return nvml.get<std::uint64_t>("nvmlDeviceGetTotalEccErrors", card, kind, nvml_since_driver_load);
  };
  sample.ecc_corrected = ecc_errors(nvml_corrected);
  sample.ecc_uncorrected = ecc_errors(nvml_uncorrected);
  return sample;
}

// Null if the card does not report Xid events.
std::shared_ptr<void> watch_xids(const Nvml& nvml, NvmlHandle card) {
  const auto created = nvml.get<NvmlHandle>("nvmlEventSetCreate");
  if (!created) {
    return nullptr;
  }
  const std::shared_ptr<void> events(*created, [nvml](NvmlHandle set) { nvml.call("nvmlEventSetFree", set); });
  return nvml.call("nvmlDeviceRegisterEvents", card, nvml_xid_event, events.get()) ? events : nullptr;
}

std::vector<std::uint64_t> pending_xids(const Nvml& nvml, NvmlHandle events) {
  constexpr int most_at_once = 64;  // a storm of events must not keep us from sampling
  constexpr unsigned no_wait = 0;
  std::vector<std::uint64_t> xids;
  NvmlEvent event{};
  for (int i = 0; i < most_at_once && nvml.call("nvmlEventSetWait_v2", events, &event, no_wait); ++i) {
    if (event.type == nvml_xid_event) {
      xids.push_back(event.data);
    }
  }
  return xids;
}

}  // namespace

NvmlInventory nvml_inventory(const std::vector<Device>& devices, std::chrono::milliseconds patience) {
  const auto promise = std::make_shared<std::promise<NvmlInventory>>();
  auto answer = promise->get_future();
  run_detached([promise, devices] { promise->set_value(take_inventory(devices)); });
  return answer.wait_for(patience) == std::future_status::ready ? answer.get() : NvmlInventory{};
}

Sensor nvml_sensor(const Device& device) {
  const Nvml nvml;
  if (const std::string problem = nvml.start(); !problem.empty()) {
    return {.source = "unavailable: " + problem};
  }
  const auto found = nvml.card(device);
  if (!found) {
    return {.source = "unavailable: NVML does not know this card"};
  }
  return {"nvml", [nvml, card = *found, events = watch_xids(nvml, *found)] {
            Reading reading{.sample = read_card(nvml, card)};
            if (events) {
              reading.xids = pending_xids(nvml, events.get());
            }
            return reading;
          }};
}

}  // namespace samebits
