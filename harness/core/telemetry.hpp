// What a device says about itself while it works. An empty optional means that it does not offer that figure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace samebits {

struct TelemetrySample {
  double at_seconds = 0;  ///< since the report's start
  std::optional<double> temperature_c;
  std::optional<double> power_w;
  std::optional<double> core_mhz;
  std::optional<double> memory_mhz;
  std::optional<double> busy_percent;
  std::optional<std::vector<std::string>> throttle_reasons;
  std::optional<std::uint64_t> ecc_corrected;
  std::optional<std::uint64_t> ecc_uncorrected;
};

struct XidEvent {
  double at_seconds = 0;
  std::uint64_t xid = 0;
};

struct Telemetry {
  std::string source;                    ///< "nvml", "amdgpu", or why there is none
  std::vector<TelemetrySample> samples;  ///< thinned evenly to at most 256
  std::optional<double> max_temperature_c;
  std::optional<double> max_power_w;
  std::optional<double> mean_power_w;       ///< after warm-up
  std::optional<double> mean_busy_percent;  ///< after warm-up
  std::optional<std::uint64_t> new_ecc_corrected;
  std::optional<std::uint64_t> new_ecc_uncorrected;
  std::optional<std::vector<XidEvent>> xid_events;  ///< capped
};

}  // namespace samebits
