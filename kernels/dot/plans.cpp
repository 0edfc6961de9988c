// What each variant of `dot` needs, and the depth of its summation, from which its error bound follows.
#include <algorithm>
#include <any>
#include <bit>
#include <cstdint>
#include <vector>

#include "dot/bounds.hpp"
#include "dot/expansion.hpp"
#include "dot/ledger.hpp"
#include "dot/shape.hpp"
#include "dot/variants.hpp"

namespace samebits::dot {
namespace {

/// What Kokkos itself keeps in a team's shared memory, at most.
constexpr std::uint64_t kokkos_shared_bytes(std::uint64_t team_size) { return 8 * (team_size + 4); }

Plan basic_plan(const Case& dot) { return {.work = 2 * static_cast<double>(dot.n) + 1, .team_scratch_bytes = 0}; }

void set_bound(Plan& plan, const Case& dot, const Summation& summation) {
  plan.bound = [dot, summation](const Reference& reference) {
    return error_bound(dot, summation, std::any_cast<const Facts&>(reference.facts));
  };
}

/// For a TeamReduction whose partial sums have `doubles` doubles each.
Plan team_plan(const Case& dot, const Target& target, std::uint64_t doubles) {
  Plan plan = basic_plan(dot);
  // Where one small team can take the whole vector, a larger one only has a deeper tree.
  const bool is_short = team_count(dot, target, 128) == 1;
  plan.team_sizes = is_short ? std::vector{128, 192, 64} : std::vector{max_team_size, 256, 192};
  const auto most_threads = static_cast<std::uint64_t>(std::ranges::max(plan.team_sizes));
  plan.team_scratch_bytes = kokkos_shared_bytes(most_threads) + most_threads * doubles * sizeof(double);
  plan.alignment = load_bytes;
  const std::uint64_t most_teams = team_count(dot, target, std::ranges::min(plan.team_sizes));
  plan.scratch = {{"partials", ElementType::f64, most_teams * doubles}};
  plan.counters = {{"ticket", ElementType::u32, 1}};
  return plan;
}

}  // namespace

Plan plan_kokkos_kernels(const Problem& problem, const Target& target) {
  const auto& dot = problem.details_as<Case>();
  Plan plan = basic_plan(dot);
  plan.team_scratch_bytes = kokkos_shared_bytes(1024);
  plan.alignment = load_bytes;
  // The order is the library's choice, and no order is deeper than n. On a GPU it deals a long vector out to at least
  // 32 teams of 32 threads, and joins their sums in far fewer than 1024 steps.
  constexpr std::uint64_t gpu_threads = 1024;
  const std::uint64_t depth = target.is_gpu() ? std::min(dot.n, dot.n / gpu_threads + gpu_threads) : dot.n;
  set_bound(plan, dot, {.terms = dot.n, .depth = depth});
  return plan;
}

Plan plan_tuned(const Problem& problem, const Target& target) {
  const auto& dot = problem.details_as<Case>();
  if (!target.is_gpu()) {
    Plan plan = basic_plan(dot);
    plan.scratch = {{"partials", ElementType::f64, part_count(dot)}};
    // A chain; then, in double, the blocks of a part, the tree over the lanes, and the parts.
    const std::uint64_t chain = std::min(cpu_chain, divide_up(dot.n, cpu_lanes));
    const std::uint64_t joins = part_length(dot) / cpu_block + std::countr_zero(cpu_lanes) + part_count(dot);
    set_bound(plan, dot, {.terms = chain, .depth = chain, .double_depth = joins});
    return plan;
  }
  Plan plan = team_plan(dot, target, 1);
  // A batch; then, in double, a thread's batches, a tree, a thread's share of the partial sums, and another tree.
  std::uint64_t joins = 0;
  for (const int team_size : plan.team_sizes) {
    const auto threads = static_cast<std::uint64_t>(team_size);
    const std::uint64_t teams = team_count(dot, target, team_size);
    joins = std::max(joins, divide_up(dot.n, teams * threads * batch_length(dot)) + divide_up(teams, threads));
  }
  const std::uint64_t chain = std::min(dot.n, batch_length(dot));
  set_bound(plan, dot, {.terms = chain, .depth = chain, .double_depth = joins + 2 * std::uint64_t{team_tree_depth}});
  return plan;
}

Plan plan_atomic(const Problem& problem, const Target& target) {
  const auto& dot = problem.details_as<Case>();
  Plan plan = basic_plan(dot);
  plan.alignment = load_bytes;
  // A chain, then at worst every atomic addition. GPUs' f32 atomics flush subnormal numbers by design.
  const std::uint64_t additions = divide_up(dot.n, atomic_chain);
  const bool flushes = target.is_gpu() && dot.type == ElementType::f32;
  set_bound(
      plan, dot,
      {.terms = dot.n, .depth = std::min(dot.n, atomic_chain + additions), .flushing_adds = flushes ? additions : 0});
  return plan;
}

Plan plan_exact(const Problem& problem, const Target& target) {
  const auto& dot = problem.details_as<Case>();
  return with_type(dot.type, [&]<class T>(T) {
    Plan plan = target.is_gpu() ? team_plan(dot, target, expansion_size<T>) : basic_plan(dot);
    constexpr std::uint64_t terms_per_copy = 65536;
    const std::uint64_t copies = target.is_gpu() ? std::clamp<std::uint64_t>(dot.n / terms_per_copy, 1, 16) : 1;
    plan.counters.push_back({"ledgers", ElementType::u64, copies * Ledger<T>::entries});
    // Allows for data that takes the slow path throughout.
    plan.work *= 8;
    return plan;
  });
}

}  // namespace samebits::dot
