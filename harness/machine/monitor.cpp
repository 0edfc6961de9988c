// The sampling thread. It never holds the lock while it is in the driver, and nobody joins it.
#include "machine/monitor.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "machine/amdgpu.hpp"
#include "machine/history.hpp"
#include "machine/nvml.hpp"

namespace samebits {
namespace {

constexpr Monitor::Pace usual_pace{
    .period = std::chrono::milliseconds(250), .patience = std::chrono::seconds(3), .lag = std::chrono::seconds(1)};

std::function<Sensor()> sensor_opener(const Device& device) {
  if (device.backend == Backend::openmp) {
    return {};
  }
  return [device] { return device.backend == Backend::cuda ? nvml_sensor(device) : amdgpu_sensor(device); };
}

}  // namespace

struct Monitor::Shared {
  enum class Stage : std::uint8_t { sampling, finishing, over };

  std::chrono::steady_clock::time_point start;
  Pace pace{};
  std::mutex mutex;
  std::condition_variable changed;
  Stage stage = Stage::sampling;
  std::chrono::steady_clock::time_point warm_from = std::chrono::steady_clock::time_point::max();
  std::chrono::steady_clock::time_point last_asked = std::chrono::steady_clock::now();
  bool in_driver = true;
  std::string source;
  History history;

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  void sample(const Sensor& sensor) {
    std::unique_lock lock(mutex);
    source = sensor.source;
    while (sensor.read && stage != Stage::over) {
      // A reading that began before `finish` may have missed an error, so it cannot be the last.
      const bool last = stage == Stage::finishing;
      last_asked = std::chrono::steady_clock::now();
      const bool under_load = last_asked >= warm_from && !last;
      in_driver = true;
      lock.unlock();
      const double at_seconds = seconds();
      Reading reading = sensor.read();
      reading.sample.at_seconds = at_seconds;
      lock.lock();
      in_driver = false;
      history.add(reading, under_load);
      if (last) {
        break;
      }
      changed.wait_for(lock, pace.period, [this] { return stage != Stage::sampling; });
    }
    stage = Stage::over;
    changed.notify_all();
  }
};

Monitor::Monitor(const Device& device, std::chrono::steady_clock::time_point start)
    : Monitor(sensor_opener(device), start, usual_pace) {}

Monitor::Monitor(std::function<Sensor()> open, std::chrono::steady_clock::time_point start, Pace pace)
    : shared_(std::make_shared<Shared>()) {
  shared_->start = start;
  shared_->pace = pace;
  if (!open) {
    shared_->source = "unavailable: a CPU is not sampled";
    shared_->stage = Shared::Stage::over;
    return;
  }
  shared_->source = "unavailable: the driver has not answered";
  run_detached([shared = shared_, open = std::move(open)] { shared->sample(open()); });
}

Monitor::~Monitor() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->stage = Shared::Stage::over;
  shared_->changed.notify_all();
}

void Monitor::mark_warm() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->warm_from = std::min(shared_->warm_from, std::chrono::steady_clock::now() + shared_->pace.lag);
}

std::optional<TelemetrySample> Monitor::latest() const {
  const std::scoped_lock lock(shared_->mutex);
  const auto sample = shared_->history.latest();
  const double oldest = shared_->seconds() - std::chrono::duration<double>(shared_->pace.patience).count();
  return sample && sample->at_seconds >= oldest ? sample : std::nullopt;
}

std::optional<TelemetrySample> Monitor::nearest(double at_seconds) const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->history.nearest(at_seconds);
}

Telemetry Monitor::summary() const {
  const std::scoped_lock lock(shared_->mutex);
  Telemetry telemetry = shared_->history.summary();
  telemetry.source = shared_->source;
  return telemetry;
}

Telemetry Monitor::finish() {
  std::unique_lock lock(shared_->mutex);
  if (shared_->stage == Shared::Stage::sampling) {
    shared_->stage = Shared::Stage::finishing;
    shared_->changed.notify_all();
  }
  // Counting from the call that is under way, the cards of one stuck driver use up their patience together.
  const auto since = shared_->in_driver ? shared_->last_asked : std::chrono::steady_clock::now();
  const bool answered = shared_->changed.wait_until(lock, since + shared_->pace.patience,
                                                    [this] { return shared_->stage == Shared::Stage::over; });
  lock.unlock();

  // Errors that were seen stand. But "none" may only be said of a run that was watched to its end.
  Telemetry telemetry = summary();
  const TelemetrySample last = answered && !telemetry.samples.empty() ? telemetry.samples.back() : TelemetrySample{};
  if (!last.ecc_corrected && telemetry.new_ecc_corrected == 0U) {
    telemetry.new_ecc_corrected.reset();
  }
  if (!last.ecc_uncorrected && telemetry.new_ecc_uncorrected == 0U) {
    telemetry.new_ecc_uncorrected.reset();
  }
  if (!answered && !telemetry.samples.empty()) {
    telemetry.source += ", until the driver stopped answering";
    if (telemetry.xid_events && telemetry.xid_events->empty()) {
      telemetry.xid_events.reset();
    }
  }
  return telemetry;
}

}  // namespace samebits
