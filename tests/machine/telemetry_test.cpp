// Telemetry from a stand-in for NVML and from a made-up amdgpu tree, also when the driver misbehaves.
#include <gtest/gtest.h>

#include "machine/amdgpu.hpp"
#include "machine/history.hpp"
#include "machine/made_up.hpp"
#include "machine/mock_nvml.hpp"
#include "machine/monitor.hpp"
#include "machine/nvml.hpp"
#include "machine/placement.hpp"

namespace samebits {
namespace {

using namespace std::chrono_literals;

Device card(const std::string& uuid, const std::string& address = "") {
  Device device;
  device.backend = Backend::cuda;
  device.uuid = uuid;
  device.pci_address = address;
  return device;
}

Monitor watch(const Device& device, std::chrono::milliseconds patience = 60s) {
  return {[device] { return nvml_sensor(device); }, std::chrono::steady_clock::now(), {1ms, patience}};
}

void await(const std::function<bool()>& condition) {
  while (!condition()) {
    std::this_thread::sleep_for(1ms);
  }
}

void await_samples(const Monitor& monitor, std::size_t more = 2) {
  await([&, wanted = monitor.summary().samples.size() + more] { return monitor.summary().samples.size() >= wanted; });
}

class Nvidia : public testing::Test {
  void TearDown() override {
    mock_nvml().starts = true;
    mock_nvml().stuck = false;
    mock_nvml().lost = false;
    await([] { return mock_nvml().calls_stuck == 0; });
  }
};

TEST_F(Nvidia, CardsAreNumberedAsNvidiaSmiNumbersThem) {
  std::vector visible{card("GPU-bbbb"), card("MIG-cccc", "0000:3b:00.0")};
  identify(visible);
  EXPECT_EQ(visible[0].id, "cuda:5");
  EXPECT_EQ(visible[1].index, 2);
  EXPECT_EQ(visible[1].driver, "470.57.02");
}

TEST_F(Nvidia, WithoutNvmlCardsAreNumberedAlongTheBus) {
  mock_nvml().starts = false;
  std::vector visible{card("GPU-aaaa", "0000:3b:00.0"), card("GPU-bbbb", "0000:1a:00.0")};
  identify(visible);
  EXPECT_EQ(visible[0].id, "cuda:1");
  EXPECT_EQ(visible[1].id, "cuda:0");
  const Telemetry telemetry = watch(visible[0]).finish();
  EXPECT_EQ(telemetry.source, "unavailable: NVML did not start");
  EXPECT_TRUE(telemetry.samples.empty());
}

TEST_F(Nvidia, EveryFigureArrivesInItsUnit) {
  Monitor monitor(card("GPU-aaaa"), std::chrono::steady_clock::now() - 10s);
  monitor.mark_warm();
  await([&] { return monitor.summary().mean_busy_percent.has_value(); });
  const TelemetrySample sample = monitor.nearest(0).value();
  EXPECT_GE(sample.at_seconds, 10);
  EXPECT_EQ(sample.temperature_c, 61);
  EXPECT_EQ(sample.power_w, 312.5);
  EXPECT_EQ(sample.core_mhz, 1980);
  EXPECT_EQ(sample.memory_mhz, 2619);
  EXPECT_EQ(sample.throttle_reasons, (std::vector<std::string>{"sw_power_cap", "hw_thermal", "bit_12"}));
  EXPECT_EQ(sample.ecc_corrected, 100U);
  const Telemetry telemetry = monitor.finish();
  EXPECT_EQ(telemetry.source, "nvml");
  EXPECT_EQ(telemetry.mean_busy_percent, 98);
  EXPECT_EQ(telemetry.new_ecc_uncorrected, 0U) << "errors from before the run are not new";
  EXPECT_TRUE(telemetry.xid_events.value().empty());
}

TEST_F(Nvidia, ReadingsThatStillAverageInIdleTimeStayOutOfTheMeans) {
  Monitor monitor([] { return nvml_sensor(card("GPU-aaaa")); }, std::chrono::steady_clock::now(), {1ms, 60s, 1h});
  monitor.mark_warm();
  await_samples(monitor);
  const Telemetry telemetry = monitor.finish();
  EXPECT_EQ(telemetry.max_power_w, 312.5);
  EXPECT_FALSE(telemetry.mean_power_w);
}

TEST_F(Nvidia, WhatACardDoesNotOfferIsNeverZero) {
  Monitor monitor = watch(card("GPU-bbbb"));
  monitor.mark_warm();
  await_samples(monitor);
  const Telemetry all = monitor.finish();
  const TelemetrySample& one = all.samples.back();
  EXPECT_EQ(all.max_temperature_c, 61);
  EXPECT_FALSE(one.power_w || one.core_mhz || one.busy_percent || one.throttle_reasons || one.ecc_uncorrected);
  EXPECT_FALSE(all.max_power_w || all.mean_power_w || all.new_ecc_uncorrected || all.xid_events);
}

TEST_F(Nvidia, AnErrorInTheLastMomentIsCounted) {
  Monitor monitor([] { return nvml_sensor(card("GPU-aaaa")); }, std::chrono::steady_clock::now(), {1h, 60s});
  await([&] { return monitor.latest().has_value(); });
  ++mock_nvml().uncorrected;
  mock_nvml().pending_xid = 48;
  const Telemetry telemetry = monitor.finish();
  EXPECT_EQ(telemetry.new_ecc_uncorrected, 1U);
  EXPECT_EQ(telemetry.xid_events.value().at(0).xid, 48U);
}

TEST_F(Nvidia, ALostCardIsNotSaidToBeFreeOfErrors) {
  Monitor monitor = watch(card("GPU-aaaa"));
  await_samples(monitor);
  mock_nvml().lost = true;
  EXPECT_FALSE(monitor.finish().new_ecc_uncorrected);
}

TEST_F(Nvidia, AStuckDriverBlocksNothing) {
  Monitor monitor = watch(card("GPU-aaaa"), 20ms);
  await_samples(monitor);
  mock_nvml().stuck = true;
  await([&] { return mock_nvml().calls_stuck > 0 && !monitor.latest(); });
  const Telemetry telemetry = monitor.finish();
  EXPECT_EQ(telemetry.source, "nvml, until the driver stopped answering");
  EXPECT_EQ(telemetry.max_temperature_c, 61);
  EXPECT_FALSE(telemetry.new_ecc_uncorrected || telemetry.xid_events);
  EXPECT_TRUE(nvml_inventory({card("GPU-aaaa")}, 20ms).indices.empty());
  EXPECT_EQ(watch(card("GPU-aaaa"), 20ms).finish().source, "unavailable: the driver has not answered");
}

TEST(Amd, SysfsFiguresArriveInTheirUnits) {
  const MadeUpTree tree({{"0000:c3:00.0/hwmon/hwmon4/temp2_input", "71500"},
                         {"0000:c3:00.0/hwmon/hwmon4/power1_average", ""},
                         {"0000:c3:00.0/hwmon/hwmon4/power1_input", "225000000"},
                         {"0000:c3:00.0/hwmon/hwmon4/freq1_input", "1700000000"},
                         {"0000:c3:00.0/gpu_busy_percent", "0"}});
  const Sensor sensor = amdgpu_sensor(card("", "0000:C3:00.0"), tree.root());
  const Reading reading = sensor.read();
  EXPECT_EQ(sensor.source, "amdgpu");
  EXPECT_EQ(reading.sample.temperature_c, 71.5);
  EXPECT_EQ(reading.sample.power_w, 225);
  EXPECT_EQ(reading.sample.core_mhz, 1700);
  EXPECT_EQ(reading.sample.busy_percent, 0);
  EXPECT_FALSE(reading.sample.memory_mhz || reading.sample.ecc_uncorrected || reading.xids);

  tree.write("0000:c3:00.0/ras/umc_err_count", "ue: 1\nce: 20\nde: 0");
  tree.write("0000:c3:00.0/ras/gfx_err_count", "ue: 2\nce: 0");
  tree.write("0000:c3:00.0/ras/features", "feature mask: 0x3fff");
  EXPECT_EQ(sensor.read().sample.ecc_uncorrected, 3U);
  EXPECT_EQ(sensor.read().sample.ecc_corrected, 20U);
  tree.write("0000:c3:00.0/ras/gfx_err_count", "Query currently inaccessible");
  EXPECT_FALSE(sensor.read().sample.ecc_uncorrected);
  EXPECT_FALSE(amdgpu_sensor(card("", "0000:c4:00.0"), tree.root()).read);
}

TEST(TelemetryHistory, ACpuHasNone) {
  const Telemetry telemetry = Monitor(Device{}, std::chrono::steady_clock::now()).finish();
  EXPECT_TRUE(telemetry.source.starts_with("unavailable"));
  EXPECT_TRUE(telemetry.samples.empty());
}

TEST(TelemetryHistory, ALongRunIsThinnedEvenlyAndKeepsItsExtremes) {
  constexpr int count = 50000;
  History history;
  for (int i = 0; i < count; ++i) {
    Reading reading{.xids = std::vector<std::uint64_t>{13}};
    reading.sample.at_seconds = i;
    reading.sample.temperature_c = i == 777 ? 95 : 60;
    reading.sample.power_w = i < 100 ? 50 : 600;
    history.add(reading, i >= 100);
  }
  const Telemetry telemetry = history.summary();
  EXPECT_LE(telemetry.samples.size(), History::most_samples);
  for (std::size_t i = 0; i + 1 < telemetry.samples.size(); ++i) {
    ASSERT_EQ(telemetry.samples[i].at_seconds, 256 * static_cast<double>(i));
  }
  EXPECT_EQ(telemetry.samples.back().at_seconds, count - 1);
  EXPECT_EQ(telemetry.max_temperature_c, 95);
  EXPECT_EQ(telemetry.mean_power_w, 600);
  EXPECT_EQ(telemetry.xid_events.value().size(), History::most_xids);
  EXPECT_EQ(history.nearest(count - 100.3).value().at_seconds, count - 100);
  EXPECT_EQ(history.nearest(500).value().at_seconds, 512);
}

TEST(TelemetryHistory, ADriverResetHidesNoErrors) {
  History history;
  for (const std::uint64_t count : {5U, 6U, 0U, 2U}) {
    Reading reading;
    reading.sample.ecc_uncorrected = count;
    history.add(reading, true);
  }
  EXPECT_EQ(history.summary().new_ecc_uncorrected, 3U);
}

}  // namespace
}  // namespace samebits
