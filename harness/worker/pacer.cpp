// The lengths of batches and shapes, and the times of audits.
#include "worker/pacer.hpp"

#include <algorithm>

namespace samebits {
namespace {

/// Long enough to hide the host's turn between batches, short enough to stop promptly.
constexpr double shortest_batch_seconds = 0.01;
constexpr double longest_batch_seconds = 2;
/// Audits, checks of large inputs and changes of shape each take at most about one part in this many of the time.
constexpr double overhead_ratio = 100;
/// The first batch finds the pace, and shows the driver ordinary launches back to back.
constexpr std::uint64_t runs_of_first_batch = 24;

}  // namespace

void Pacer::note_audit(double now, double seconds, double launch_seconds) {
  last_audit_ = now;
  audit_seconds_ = seconds - launch_seconds;
  launch_seconds_ = launch_seconds;
  seconds_per_run_ = batches_ == 0 ? launch_seconds : seconds_per_run_;
}

void Pacer::note_full_check(double seconds) {
  full_check_seconds_ = std::min(seconds, full_check_seconds_.value_or(seconds));
}

void Pacer::note_batch(double seconds_per_run, bool typical) {
  seconds_per_run_ = seconds_per_run;
  if (typical) {
    samples_.add(seconds_per_run);
    ++batches_;
  }
}

bool Pacer::audit_is_due(double now) const {
  // The device idles during an audit, and stress is meant to keep it hot.
  const double ratio = duration_ > 0 ? 6 * overhead_ratio : overhead_ratio;
  return !last_audit_ || now - *last_audit_ > std::max(0.1, ratio * audit_seconds_);
}

double Pacer::batch_seconds(double now) const {
  const double most = now < duration_ ? std::min(duration_ - now, longest_batch_seconds) : longest_batch_seconds;
  return std::max(std::min(overhead_ratio * full_check_seconds(), most), shortest_batch_seconds);
}

std::uint64_t Pacer::batch_runs(double now, std::uint64_t left, std::uint64_t most) const {
  const double fitting = std::max(batch_seconds(now) / seconds_per_run_, 1.0);
  // A few runs left over would need a batch, and so a check of the large inputs, of their own.
  const double wanted = static_cast<double>(left) < 1.25 * fitting ? static_cast<double>(left) : fitting;
  const std::uint64_t limit = batches_ == 0 ? std::min(most, runs_of_first_batch) : most;
  return static_cast<std::uint64_t>(std::min(wanted, static_cast<double>(limit)));
}

std::optional<std::uint64_t> Pacer::runs_per_shape(double now) const {
  if (batches_ < 3 && now <= 10 * shortest_batch_seconds) {
    return std::nullopt;
  }
  // Shapes change as often as is cheap: each change also moves on through memory.
  const double seconds = std::max(2 * shortest_batch_seconds, overhead_ratio * full_check_seconds());
  return std::max(std::uint64_t{4}, static_cast<std::uint64_t>(seconds / seconds_per_run_));
}

std::vector<double> Pacer::timings() const {
  return batches_ == 0 && last_audit_ ? std::vector{launch_seconds_ + audit_seconds_} : samples_.values();
}

}  // namespace samebits
