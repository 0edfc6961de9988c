// Drives one device through its worker.
#include "supervisor/lane.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/stopwatch.hpp"
#include "core/text.hpp"

namespace samebits {
namespace {

/// For a driver to start. Compiling every kernel from PTX takes longer.
constexpr double start_seconds = 120;
constexpr double jit_seconds = 900;
constexpr std::size_t log_in_report = 2000;

std::string tail_of(const std::string& log) { return log.substr(log.size() - std::min(log.size(), log_in_report)); }

/// The worker's last words about a task.
struct LastSeen {
  std::string doing = "starting";
  std::optional<Progress> progress;
  Stopwatch since;
};

void record_death(const Answer& answer, const LastSeen& seen, Outcome& outcome) {
  Result& result = outcome.result;
  const bool device_error = answer.is(Event::Kind::device_error);
  const bool silent = answer.kind == Answer::Kind::silent;
  result.worker_log = tail_of(outcome.log);
  result.message = answer.event.message + (answer.kind == Answer::Kind::answered ? "" : " while " + seen.doing);
  // Without device code at work, as in a reference that crashes, nothing has been learnt about the device.
  if (!seen.progress || !(device_error || silent || answer.kind == Answer::Kind::died)) {
    result.verdict = is_failure(result.verdict) ? result.verdict : Verdict::error;
    return;
  }
  const std::uint64_t first = result.runs;
  const std::uint64_t last = first + std::max<std::uint64_t>(seen.progress->in_flight, 1) - 1;
  result.message +=
      first == last ? fmt::format(", in run {}", first) : fmt::format(", in one of runs {} to {}", first, last);
  result.verdict = silent ? Verdict::hang : Verdict::crash;
  result.first_failed_run = result.first_failed_run.value_or(last);
  ++result.runs;
  ++result.failed_runs;
  outcome.launch_timed_out = (result.message + outcome.log).find("ErrorLaunchTimeout") != std::string::npos ||
                             (result.message + outcome.log).find("ErrorLaunchTimeOut") != std::string::npos;
  if (outcome.launch_timed_out) {
    result.timing.launch_seconds = seen.since.seconds();
  }
}

}  // namespace

Lane::Lane(WorkerCommand command, std::function<bool()> cancelled)
    : command_(std::move(command)), cancelled_(std::move(cancelled)), link_(std::make_unique<WorkerLink>(command_)) {}

Event Lane::demand(const Request& request, double limit_seconds) {
  Answer answer = link_->ask(request, limit_seconds, cancelled_);
  if (answer.is(Event::Kind::reply)) {
    return std::move(answer.event);
  }
  if (answer.is(Event::Kind::refusal)) {
    throw InputError(answer.event.message);
  }
  std::string log(trim(tail_of(link_->log())));
  std::replace(log.begin(), log.end(), '\n', ' ');
  link_.reset();
  throw Unavailable(answer.event.message + (log.empty() ? "" : ". It printed: " + log));
}

WorkerInfo Lane::describe() {
  const std::optional<WorkerInfo> worker = demand({.kind = Request::Kind::describe}, start_seconds).worker;
  if (!worker || worker->protocol != protocol_version) {
    throw Unavailable(command_.path + " was built with another release of samebits. Build it again with this one.");
  }
  return *worker;
}

std::vector<Device> Lane::devices() {
  return demand({.kind = Request::Kind::devices}, command_.jit ? jit_seconds : start_seconds).devices;
}

const std::vector<CaseSpec>& Lane::load(const std::vector<CaseSpec>& cases) {
  revive();
  cases_ = demand({.kind = Request::Kind::load, .cases = cases}, 0).cases;
  return cases_;
}

void Lane::open(const Placement& placement, const std::optional<MemoryRequest>& memory) {
  opening_ = {placement.ordinal, placement.cpus, placement.threads, memory};
  demand({.kind = Request::Kind::open, .open = opening_}, command_.jit ? jit_seconds : start_seconds);
}

std::vector<Result> Lane::plan() { return demand({.kind = Request::Kind::plan}, start_seconds).results; }

void Lane::revive() {
  if (link_) {
    return;
  }
  ++restarts_;
  link_ = std::make_unique<WorkerLink>(command_);
  try {
    const std::vector<CaseSpec> before = cases_;
    load(before);
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (cases_[i].input_files != before[i].input_files) {
        throw InputError(fmt::format("an input file of the case {} has changed", in_quotes(before[i].name)));
      }
    }
  } catch (const InputError& error) {
    throw Unavailable(fmt::format("a new worker could not load the cases: {}", error.what()));
  }
  demand({.kind = Request::Kind::open, .open = opening_}, command_.jit ? jit_seconds : start_seconds);
}

Outcome Lane::run(const Task& task, const Result& planned,
                  const std::function<void(const Result&, const Progress&)>& watch) {
  revive();
  Outcome outcome;
  Result& result = outcome.result = planned;
  result.seed = task.draw.seed;
  LastSeen seen;
  Answer answer = link_->ask({.kind = Request::Kind::run, .task = task}, start_seconds, cancelled_, [&](Event& event) {
    seen = {event.message, event.progress, {}};
    outcome.can_split = outcome.can_split || event.can_split;
    if (!event.results.empty()) {
      result = std::move(event.results[0]);
    }
    if (event.progress) {
      result.runs = event.progress->runs;
      result.failed_runs = event.progress->failed_runs;
      if (result.verdict == Verdict::wrong && result.failed_runs < result.runs) {
        result.verdict = Verdict::flaky;  // the counts are newer than the result
      }
      if (watch) {
        watch(result, *event.progress);
      }
    }
  });

  outcome.completed_runs = result.runs;
  if (answer.is(Event::Kind::reply)) {
    result = std::move(answer.event.results.at(0));
    outcome.completed_runs = result.runs;
    outcome.units = std::move(answer.event.units);
    outcome.coverage = answer.event.coverage;
    result.worker_log = result.verdict == Verdict::error ? tail_of(link_->log()) : "";
    return outcome;
  }
  if (answer.kind != Answer::Kind::cancelled) {
    outcome.log = link_->log();
    record_death(answer, seen, outcome);
  }
  outcome.worker_lost = true;
  link_.reset();
  return outcome;
}

}  // namespace samebits
