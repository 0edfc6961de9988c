// Thins and totals telemetry readings.
#include "machine/history.hpp"

#include <algorithm>
#include <cmath>

namespace samebits {

void History::Mean::add(std::optional<double> value) {
  if (value) {
    sum += *value;
    count += 1;
  }
}

std::optional<double> History::Mean::value() const { return count > 0 ? std::optional(sum / count) : std::nullopt; }

void History::Rise::add(std::optional<std::uint64_t> count) {
  if (!count) {
    return;
  }
  if (last) {
    total = total.value_or(0) + (*count >= *last ? *count - *last : *count);
  }
  last = count;
}

void History::keep(const TelemetrySample& sample) {
  constexpr std::size_t most_recent = 1024;  // minutes: far longer than a failure takes to reach the supervisor
  recent_.push_back(sample);
  if (recent_.size() > most_recent) {
    recent_.pop_front();
  }
  if (count_++ % stride_ != 0) {
    return;
  }
  auto& samples = totals_.samples;
  samples.push_back(sample);
  // Halving on reaching the limit leaves room for the latest sample, which a summary adds.
  if (samples.size() == most_samples) {
    for (std::size_t i = 1; i < most_samples / 2; ++i) {
      samples[i] = samples[2 * i];
    }
    samples.resize(most_samples / 2);
    stride_ *= 2;
  }
}

void History::add(const Reading& reading, bool warm) {
  const TelemetrySample& sample = reading.sample;
  keep(sample);
  // An empty optional is less than any value.
  totals_.max_temperature_c = std::max(totals_.max_temperature_c, sample.temperature_c);
  totals_.max_power_w = std::max(totals_.max_power_w, sample.power_w);
  if (warm) {
    power_.add(sample.power_w);
    busy_.add(sample.busy_percent);
  }
  corrected_.add(sample.ecc_corrected);
  uncorrected_.add(sample.ecc_uncorrected);
  if (reading.xids) {
    auto& events = totals_.xid_events ? *totals_.xid_events : totals_.xid_events.emplace();
    for (const std::uint64_t xid : *reading.xids) {
      if (events.size() < most_xids) {
        events.push_back({sample.at_seconds, xid});
      }
    }
  }
}

std::optional<TelemetrySample> History::latest() const {
  return recent_.empty() ? std::nullopt : std::optional(recent_.back());
}

std::optional<TelemetrySample> History::nearest(double at_seconds) const {
  if (recent_.empty()) {
    return std::nullopt;
  }
  const auto distance = [&](const TelemetrySample& sample) { return std::abs(sample.at_seconds - at_seconds); };
  return std::ranges::min(*std::ranges::min_element(recent_, {}, distance),
                          *std::ranges::min_element(totals_.samples, {}, distance), {}, distance);
}

Telemetry History::summary() const {
  Telemetry telemetry = totals_;
  if (!recent_.empty() && recent_.back().at_seconds > telemetry.samples.back().at_seconds) {
    telemetry.samples.push_back(recent_.back());
  }
  telemetry.mean_power_w = power_.value();
  telemetry.mean_busy_percent = busy_.value();
  telemetry.new_ecc_corrected = corrected_.total;
  telemetry.new_ecc_uncorrected = uncorrected_.total;
  return telemetry;
}

}  // namespace samebits
