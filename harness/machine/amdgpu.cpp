// Reads amdgpu's hwmon and RAS files. Which of them exist depends on the chip and the kernel.
#include "machine/amdgpu.hpp"

#include <initializer_list>

#include "core/text.hpp"
#include "machine/system_text.hpp"

namespace samebits {
namespace {

std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> entries;
  std::error_code error;  // a card can leave the bus at any moment
  for (std::filesystem::directory_iterator at(folder, error); !error && at != end(at); at.increment(error)) {
    entries.push_back(at->path());
  }
  return entries;
}

std::optional<double> first_figure(const std::filesystem::path& folder, std::initializer_list<const char*> files,
                                   double per_unit) {
  for (const char* file : files) {
    if (const auto value = whole_number<std::int64_t>(system_text(folder / file))) {
      return static_cast<double>(*value) / per_unit;
    }
  }
  return std::nullopt;
}

// Each block of the chip has a file BLOCK_err_count with the lines "ue: N" and "ce: N". A block that cannot be read
// spoils the sum: when it came back, its old errors would look new.
std::optional<std::uint64_t> ras_errors(const std::filesystem::path& card, std::string_view kind) {
  std::optional<std::uint64_t> total;
  for (const auto& file : entries_of(card / "ras")) {
    if (file.string().ends_with("_err_count")) {
      const auto count = whole_number<std::uint64_t>(system_field(file, kind, ':'));
      if (!count) {
        return std::nullopt;
      }
      total = total.value_or(0) + *count;
    }
  }
  return total;
}

Reading read_amdgpu(const std::filesystem::path& card) {
  TelemetrySample sample;
  if (const auto monitors = entries_of(card / "hwmon"); !monitors.empty()) {
    const auto& hwmon = monitors.front();
    sample.temperature_c = first_figure(hwmon, {"temp1_input", "temp2_input"}, 1e3);  // edge, else junction
    sample.power_w = first_figure(hwmon, {"power1_average", "power1_input"}, 1e6);
    sample.core_mhz = first_figure(hwmon, {"freq1_input"}, 1e6);
    sample.memory_mhz = first_figure(hwmon, {"freq2_input"}, 1e6);
  }
  sample.busy_percent = first_figure(card, {"gpu_busy_percent"}, 1);
  sample.ecc_corrected = ras_errors(card, "ce");
  sample.ecc_uncorrected = ras_errors(card, "ue");
  return {.sample = sample};
}

}  // namespace

Sensor amdgpu_sensor(const Device& device, const std::filesystem::path& pci_devices) {
  const std::filesystem::path card = pci_devices / lower_case(device.pci_address);
  if (device.pci_address.empty() || entries_of(card).empty()) {
    return {.source = "unavailable: sysfs does not list this card"};
  }
  return {"amdgpu", [card] { return read_amdgpu(card); }};
}

}  // namespace samebits
