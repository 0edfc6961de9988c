// `mix`: for each part, launch it. This file holds the list of parts, and joins their problems and their plans.
//
// A card's power control averages over about a second. Kernels that take turns of that length each get the power that
// they alone draw, which for most is far below the limit. Within one run they all meet the heat of the hottest.
#include "mix/mix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "bool_power/bool_power.hpp"
#include "dot/dot.hpp"
#include "hamming/hamming.hpp"
#include "mix/part.hpp"
#include "overlap/overlap.hpp"
#include "primes/primes.hpp"

namespace samebits::kernels {
namespace mixing {
namespace {

/// The mix has a parameter with the kernel's name, which gives the kernel's parameter `size`.
struct Ingredient {
  Kernel kernel;
  std::vector<std::string> variants;
  std::string size;
  std::string fallback;
  ParamValues others{};
};

std::vector<Ingredient> ingredients() {
  return {{overlap_kernel(), {"tensor", "plain"}, "n", "300"},
          {dot_kernel(), {"exact"}, "n", "100000", {{"type", {"f64"}}}},
          {prime_count_kernel(), {"sieve"}, "count", "1000000"},
          {hamming_kernel(), {"packed"}, "pairs", "1000"},
          {bool_power_kernel(), {"packed"}, "n", "300"},
          {primes_kernel(), {"trial_division"}, "count", "10000"}};
}

Part define_part(const Ingredient& ingredient, const Params& params) try {
  const Kernel& kernel = ingredient.kernel;
  ParamValues values = ingredient.others;
  values[ingredient.size] = params.value(kernel.name);
  Part part{kernel.name, kernel.define(Params(values, kernel.params)), {}};
  for (const std::string& name : ingredient.variants) {
    part.variants.push_back(*std::ranges::find(kernel.variants, name, &Variant::name));
  }
  return part;
} catch (const InputError& error) {
  throw InputError(fmt::format("'{}': {}", ingredient.kernel.name, error.what()), ingredient.kernel.name);
}

ElementWords describe(const Parts& parts, const Arrays& inputs, WrongElement element) {
  auto part = parts.begin();
  for (; element.output >= part->problem.outputs.size(); ++part) {
    element.output -= part->problem.outputs.size();
  }
  return part->problem.describe(inputs.under(part->prefix()), element);
}

Problem define(const Params& params) {
  const auto parts = std::make_shared<Parts>();
  Problem problem;
  for (const Ingredient& ingredient : ingredients()) {
    if (params.integer(ingredient.kernel.name) != 0) {
      const Part& part = parts->emplace_back(define_part(ingredient, params));
      part.add(part.problem.inputs, problem.inputs);
      part.add(part.problem.outputs, problem.outputs);
    }
  }
  problem.generate = [parts](std::uint64_t seed, Arrays& inputs) {
    for (const Part& part : *parts) {
      Arrays own = inputs.under(part.prefix());
      part.problem.generate(seed, own);
    }
  };
  problem.reference = [parts](const Arrays& inputs, Reference& reference) {
    for (const Part& part : *parts) {
      Reference own{reference.outputs.under(part.prefix()), {}};
      part.problem.reference(inputs.under(part.prefix()), own);
    }
  };
  problem.describe = [parts](const Arrays& inputs, const WrongElement& element) {
    return describe(*parts, inputs, element);
  };
  problem.details = *parts;
  return problem;
}

double work_of(const Part& part, const Plan& plan) {
  double bytes = 0;
  for (const ArraySpec& input : part.problem.inputs) {
    bytes += static_cast<double>(input.bytes());
  }
  return plan.work > 0 ? plan.work : bytes;
}

Plan plan_parts(const Problem& problem, const Target& target) {
  Plan plan{.team_scratch_bytes = 0, .alignment = 16};
  std::vector<Tiling> tilings;
  for (const Part& part : problem.details_as<Parts>()) {
    const Plan own = part.choose(target).plan;
    for (const auto reason : {&Plan::impossible, &Plan::unsuited}) {
      if (!(own.*reason).empty()) {
        plan.*reason = fmt::format("for {}, {}", part.name, own.*reason);
      }
    }
    plan.work += work_of(part, own);
    part.add(own.scratch, plan.scratch);
    part.add(own.counters, plan.counters);
    plan.team_scratch_bytes = std::max(plan.team_scratch_bytes, own.team_scratch_bytes);
    plan.alignment = std::max(plan.alignment, own.alignment);
    tilings.push_back(own.tiling);
    tilings.resize(tilings.size() + part.problem.outputs.size() - 1);
  }
  plan.tiling = tilings.front();
  plan.later_tilings.assign(tilings.begin() + 1, tilings.end());
  if (target.is_gpu()) {
    // A part that cannot take one of these runs with its own fastest.
    plan.team_sizes = {256, 512, 128, 192};
  }
  return plan;
}

}  // namespace
}  // namespace mixing

Kernel mix_kernel() {
  using namespace mixing;
  Kernel kernel{.name = "mix",
                .description = "The other kernels, one after another within each run",
                .params = {},
                .summary_keys = {},
                .define = define,
                .variants = {{"in_turn", "an exact variant of each", launch_parts, plan_parts,
                              Repeatability::everywhere, Launches::independent}}};
  for (const Ingredient& part : ingredients()) {
    kernel.params.push_back({part.kernel.name, ParamKind::size,
                             fmt::format("that kernel's {}; 0 leaves it out", part.size), part.fallback});
  }
  return kernel;
}

}  // namespace samebits::kernels
