// A part's share of the mix's arrays and launch shape.
#include "mix/part.hpp"

#include <algorithm>

namespace samebits::kernels::mixing {

void Part::add(const std::vector<ArraySpec>& own, std::vector<ArraySpec>& all) const {
  for (const ArraySpec& array : own) {
    all.push_back({prefix() + array.name, array.type, array.count});
  }
}

Part::Choice Part::choose(const Target& target) const {
  Choice choice{};
  for (const Variant& variant : variants) {
    choice = {&variant, variant.plan(problem, target)};
    if (choice.plan.impossible.empty()) {
      break;
    }
  }
  return choice;
}

LaunchState Part::state_in(const LaunchState& whole, const Plan& plan) const {
  LaunchState state{
      .problem = &problem, .target = whole.target, .buffers = {}, .last = plan.range, .number = whole.number};
  const std::string start = prefix();
  for (const Buffer& buffer : whole.buffers) {
    if (buffer.spec.name.starts_with(start)) {
      state.buffers.emplace_back(buffer).spec.name.erase(0, start.size());
    }
  }
  if (!plan.team_sizes.empty()) {
    const bool takes_it = std::ranges::find(plan.team_sizes, whole.team_size) != plan.team_sizes.end();
    state.team_size = takes_it ? whole.team_size : plan.team_sizes.front();
  }
  return state;
}

}  // namespace samebits::kernels::mixing
