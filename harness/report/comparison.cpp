// Pairs the results of two reports and gives each pair one finding.
#include "report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "core/float_bits.hpp"
#include "core/text.hpp"
#include "report/environment_view.hpp"
#include "report/words.hpp"

namespace samebits {
namespace {

// Real faults come in bursts, which the exact test knows nothing of, so a change of rate must be beyond doubt.
constexpr double false_rate_change_chance = 0.001;

struct Setup {
  const Report* before;
  const Report* after;
  ComparisonRules rules;
  std::vector<std::optional<Pace>> old_paces;
  std::vector<std::optional<Pace>> new_paces;
  std::size_t rate_tests = 0;
  std::size_t timing_tests = 0;
};

std::vector<Device> devices_with_results(const Report& report) {
  std::map<std::string, bool> seen;
  std::vector<Device> devices;
  for (const Result& result : report.results) {
    if (!std::exchange(seen[result.device], true)) {
      const Device* listed = find_device(report, result.device);
      Device& device = devices.emplace_back();
      device.id = result.device;
      device.uuid = listed != nullptr ? listed->uuid : "";
    }
  }
  return devices;
}

// From each new device's id to its old one: the same card wherever it now sits, else the same slot, else the next one.
std::map<std::string, std::string> pair_devices(const Report& before, const Report& after) {
  std::vector<Device> unpaired = devices_with_results(before);
  const std::vector<Device> devices = devices_with_results(after);
  std::map<std::string, std::string> partners;
  const auto pair_where = [&](bool (*alike)(const Device&, const Device&)) {
    for (const Device& device : devices) {
      const auto found = std::ranges::find_if(unpaired, [&](const Device& old) { return alike(old, device); });
      if (found != unpaired.end() && partners.emplace(device.id, found->id).second) {
        unpaired.erase(found);
      }
    }
  };
  pair_where([](const Device& a, const Device& b) { return !a.uuid.empty() && a.uuid == b.uuid; });
  pair_where([](const Device& a, const Device& b) { return a.id == b.id; });
  pair_where([](const Device& /*a*/, const Device& /*b*/) { return true; });
  return partners;
}

std::vector<Change> pair_results(const Report& before, const Report& after) {
  using Key = std::tuple<std::string_view, std::string_view, std::string_view>;
  std::map<Key, const Result*> waiting;
  for (const Result& result : before.results) {
    waiting.emplace(Key{result.case_name, result.variant, result.device}, &result);
  }
  const auto partners = pair_devices(before, after);
  std::vector<Change> changes;
  for (const Result& result : after.results) {
    Change& change = changes.emplace_back(Change{.after = &result});
    if (const auto partner = partners.find(result.device); partner != partners.end()) {
      const auto node = waiting.extract(Key{result.case_name, result.variant, partner->second});
      change.before = node.empty() ? nullptr : node.mapped();
    }
  }
  for (const Result& result : before.results) {
    if (waiting.contains(Key{result.case_name, result.variant, result.device})) {
      changes.push_back({.before = &result});
    }
  }
  return changes;
}

void conclude(Change& change, Finding finding, ExitStatus status, std::string detail) {
  change.finding = finding;
  change.status = status;
  change.detail = std::move(detail);
}

bool ran(const Result* result) { return result != nullptr && has_run(*result); }

// Empty if the two can be compared.
std::string obstacle(const Result& before, const Result& after, const Setup& setup) {
  if (!same_work(before, after)) {
    return before.kernel == after.kernel ? "other inputs: the parameters or files differ" : "another kernel";
  }
  if (compared_by_rate(*setup.before, *setup.after) || setup.rules.failures_only || same_inputs(before, after)) {
    return "";
  }
  return before.seed != after.seed ? fmt::format("other inputs: seed {}, was {}", after.seed, before.seed)
                                   : "other inputs, though the seed and the parameters are the same";
}

void judge_absence(Change& change, const Setup& setup) {
  const std::string now = change.after != nullptr ? outcome_text(*change.after) : "absent";
  const bool was_left_out = change.after == nullptr && setup.rules.failures_only;
  if (ran(change.before)) {
    conclude(change, Finding::missing, was_left_out ? ExitStatus::passed : ExitStatus::untested, now);
    return;
  }
  // Only a skip is nothing lost: work that was meant to run in one report is owed by the other.
  const bool is_owed = change.latest().verdict != Verdict::skipped && !was_left_out;
  conclude(change, Finding::not_run, is_owed ? ExitStatus::untested : ExitStatus::passed, now);
}

void judge_two_failures(Change& change, const Setup& setup) {
  const Result& before = *change.before;
  const Result& after = *change.after;
  const std::string both = outcome_text(after) + "; was " + outcome_text(before);
  if (setup.before->injection && !setup.after->injection) {
    conclude(change, Finding::regressed, ExitStatus::failed, outcome_text(after) + "; the old failures were planted");
    return;
  }
  if (!fail_alike(before, after)) {
    conclude(change, Finding::regressed, ExitStatus::failed, "fails in a new way: " + both);
    return;
  }
  const bool rose = observed_rate(after) > observed_rate(before);
  const double one_sided = p_rate_is_higher(failure_count(rose ? after : before), failure_count(rose ? before : after));
  const double p_value = std::min(2 * one_sided, 1.0);
  change.rate_p_value = p_value;
  if (p_value * static_cast<double>(setup.rate_tests) >= false_rate_change_chance) {
    const bool other_answer = before.verdict == Verdict::wrong && after.verdict == Verdict::wrong &&
                              before.output_digest != after.output_digest && same_inputs(before, after);
    conclude(change, Finding::still_failing, ExitStatus::passed, both + (other_answer ? ", with another answer" : ""));
    return;
  }
  conclude(change, Finding::rate_changed, failed_if(rose),
           fmt::format("{} from {} to {} ({}): {}", rose ? "rose" : "fell", percent(observed_rate(before)),
                       percent(observed_rate(after)), p_text(p_value), both));
}

void judge_recovery(Change& change) {
  const Tally before = failure_count(*change.before);
  const double p_value = p_rate_is_higher(before, failure_count(*change.after));
  change.rate_p_value = p_value;
  const std::string counts = failed_of_runs(*change.after) + " failed, after " + failed_of_runs(*change.before);
  if (p_value < significance) {
    conclude(change, Finding::fixed, ExitStatus::passed, fmt::format("{} ({})", counts, p_text(p_value)));
    return;
  }
  change.runs_needed = clean_runs_to_tell(before);
  conclude(change, Finding::too_few_runs, ExitStatus::passed,
           fmt::format("{}; {} without a failure would tell", counts, counted(*change.runs_needed, "run")));
}

std::optional<std::uint64_t> ulps_apart(const Result& before, const Result& after) {
  if (!before.float_sample || !after.float_sample || before.float_sample->type != after.float_sample->type) {
    return std::nullopt;
  }
  const auto& [type, old_bits] = *before.float_sample;
  const auto& new_bits = after.float_sample->bits;
  std::uint64_t most = 0;
  for (std::size_t i = 0; i < std::min(old_bits.size(), new_bits.size()); ++i) {
    if (!is_nan(type, old_bits[i]) || !is_nan(type, new_bits[i])) {
      most = std::max(most, ulps_between(type, old_bits[i], new_bits[i]));
    }
  }
  return most;
}

std::string bits_text(const Change& change) {
  const Result& before = *change.before;
  const Result& after = *change.after;
  std::string distance;
  if (change.ulps) {
    distance = *change.ulps > 0 ? counted(*change.ulps, "ULP") + " apart" : "the values in the reports are equal";
  }
  std::string standing = before.has_reference && after.has_reference ? "within the bound" : "there is no reference";
  if (must_match(before, after)) {
    standing = "the output must be exact, so one of the two is wrong";
  }
  const std::string values =
      before.summary == after.summary ? "" : scalars_text(after.summary) + ", was " + scalars_text(before.summary);
  const bool broke_promise = after.repeatability == Repeatability::everywhere;
  return joined({joined({distance, standing}), values, broke_promise ? "it promises the same bits everywhere" : ""},
                "; ");
}

void judge_two_passes(Change& change, const Setup& setup) {
  const Result& before = *change.before;
  const Result& after = *change.after;
  if (setup.rules.failures_only) {
    return;
  }
  const auto& old_pace = setup.old_paces.at(static_cast<std::size_t>(&before - setup.before->results.data()));
  const auto& new_pace = setup.new_paces.at(static_cast<std::size_t>(&after - setup.after->results.data()));
  if (old_pace && new_pace && setup.before->command == setup.after->command) {
    change.timing = timing_change(*old_pace, *new_pace, setup.timing_tests);
  }
  if (change.timing && change.timing->significant) {
    const bool slower = change.timing->ratio > 1;
    conclude(change, slower ? Finding::slower : Finding::faster, failed_if(slower && setup.rules.fail_on_slower),
             pace_text(*old_pace, *new_pace));
  }
  if (bits_differ(before, after)) {
    change.ulps = ulps_apart(before, after);
    conclude(change, Finding::bits_changed,
             worse(change.status, failed_if(setup.rules.fail_on_bits || must_match(before, after))),
             joined({bits_text(change), change.detail}, "; "));
  }
  if (!after.has_reference) {
    change.detail = joined({change.detail, "repeatability only"}, "; ");
  }
}

void judge(Change& change, const Setup& setup) {
  if (!ran(change.after)) {
    judge_absence(change, setup);
    return;
  }
  const Result& after = *change.after;
  const bool fails = has_failed(after);
  if (!ran(change.before)) {
    conclude(change, Finding::added, failed_if(fails), outcome_text(after));
    return;
  }
  const bool failed = has_failed(*change.before);
  if (fails && !failed) {
    conclude(change, Finding::regressed, ExitStatus::failed,
             outcome_text(after) + "; passed " + counted(change.before->runs, "run") + " before");
  } else if (const std::string why = obstacle(*change.before, after, setup); !why.empty()) {
    conclude(change, Finding::not_comparable, setup.rules.failures_only ? failed_if(fails) : ExitStatus::untested,
             joined({why, fails ? outcome_text(after) : ""}, "; "));
  } else if (fails) {
    judge_two_failures(change, setup);
  } else if (failed) {
    judge_recovery(change);
  } else {
    judge_two_passes(change, setup);
  }
}

}  // namespace

bool must_match(const Result& a, const Result& b) {
  const auto is_exact = [](const Result& result) {
    return !result.float_sample && !result.bound &&
           (result.has_reference || result.repeatability == Repeatability::everywhere);
  };
  return is_exact(a) && is_exact(b);
}

Comparison compare_reports(const Report& before, const Report& after, const ComparisonRules& rules) {
  Comparison comparison{&before, &after, pair_results(before, after),
                        rules.failures_only ? trouble_in(after) : trouble_when_compared(after)};
  Setup setup{&before, &after, rules, paces_of(before), paces_of(after)};
  for (const Change& change : comparison.changes) {
    if (ran(change.before) && ran(change.after)) {
      setup.rate_tests += has_failed(*change.before) && has_failed(*change.after) ? 1 : 0;
      ++setup.timing_tests;
    }
  }

  // Against a report in which nothing ran, no regression could have been found.
  const bool is_vacuous = !rules.failures_only && std::ranges::none_of(before.results, has_run);
  comparison.status = worse(comparison.trouble.status, is_vacuous ? ExitStatus::untested : ExitStatus::passed);
  for (Change& change : comparison.changes) {
    judge(change, setup);
    comparison.status = worse(comparison.status, change.status);
  }
  return comparison;
}

}  // namespace samebits
