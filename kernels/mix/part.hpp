// One kernel as a part of `mix`. Its arrays go by its name, a dot and their own names, as in "dot.x".
#pragma once

#include <string>
#include <vector>

#include <samebits/kernel.hpp>
#include <samebits/launch_state.hpp>

namespace samebits::kernels::mixing {

struct Part {
  struct Choice {
    const Variant* variant;
    Plan plan;
  };

  std::string name;
  Problem problem;
  std::vector<Variant> variants;  ///< each must give the reference's bits

  [[nodiscard]] std::string prefix() const { return name + "."; }
  /// Appends `own` to the mix's arrays.
  void add(const std::vector<ArraySpec>& own, std::vector<ArraySpec>& all) const;
  /// The first variant that can work on the device, or else the last.
  [[nodiscard]] Choice choose(const Target& target) const;
  /// What the chosen variant sees of a run of the mix.
  [[nodiscard]] LaunchState state_in(const LaunchState& whole, const Plan& plan) const;
};

/// Problem::details.
using Parts = std::vector<Part>;

void launch_parts(const Run& run);

}  // namespace samebits::kernels::mixing
