// What each variant costs and how its work is cut into tiles. Costs are nanoseconds of one CPU core.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "primes/job.hpp"

namespace samebits::primes {
namespace {

constexpr double narrow_division_cost = 2.5;
constexpr double wide_division_cost = 5;
constexpr double emulated_division_cost = 20;  // a GPU builds a wide division from narrow operations
constexpr double flag_cost = 2;
constexpr double sieve_cost = 0.1;         // for each number
constexpr double sieving_prime_cost = 15;  // for each sieving prime in each tile

// A large GPU divides like about 2,000 cores, yet one of its threads alone is about 20 times slower than a core.
constexpr double cores_per_gpu = 2000;
constexpr double lone_thread_slowdown = 20;

// The other variants take milliseconds where a dividing one takes this long.
constexpr double longest_suitable_run = 2e9;

/// Averaged over a range, where most numbers have a small factor and about one in ln n takes all the bases.
double miller_rabin_cost(const Job& job) { return job.largest >> 32U == 0 ? 60 : 200; }

/// The work of a launch that lasts until its longest thread ends.
double launch_work(double all_threads, double longest_thread, const Target& target) {
  return std::max(all_threads,
                  longest_thread * (target.is_gpu() ? lone_thread_slowdown * cores_per_gpu : target.units));
}

Plan plan_tests(const Job& job, const Target& target, double work) {
  Plan plan;
  plan.work = work + flag_cost * static_cast<double>(job.count);
  plan.team_scratch_bytes = 0;
  plan.range = job.count;
  plan.tiling.width = test_tile_numbers(job, target);
  if (target.is_gpu()) {
    plan.team_sizes = {256, 128, 192};
  }
  return plan;
}

Plan plan_divisions(const Job& job, const Target& target, double divisions, double most_for_one_number) {
  const double wide_cost = target.is_gpu() ? emulated_division_cost : wide_division_cost;
  const double cost = job.largest >> 32U == 0 ? narrow_division_cost : wide_cost;
  Plan plan = plan_tests(job, target, launch_work(cost * divisions, cost * most_for_one_number, target));
  // The number of threads stays out of this, so that a suite runs the same variants on every CPU.
  const double duration = target.is_gpu() ? plan.work / cores_per_gpu : cost * divisions;
  if (duration > longest_suitable_run) {
    plan.unsuited = fmt::format("it would take about {:.1e} divisions a run, up to {:.1e} of them in one thread",
                                divisions, most_for_one_number);
  }
  return plan;
}

Plan plan_sieve(const Job& job, const Target& target, std::uint32_t tile_bytes, double output_cost) {
  const auto count = static_cast<double>(job.count);
  const double tiles = std::ceil(count / (tile_bytes * numbers_per_byte));
  const double per_number = sieve_cost + output_cost + (job.sieve.complete ? 0 : miller_rabin_cost(job) / 2);
  Plan plan;
  // Units without a tile wait for those that have one.
  plan.work = (per_number * count / tiles + sieving_prime_cost * job.sieve.primes) *
              std::max(tiles, static_cast<double>(target.units));
  plan.team_scratch_bytes = target.is_gpu() ? team_sieve_bytes : 0;
  if (target.is_gpu()) {
    plan.team_sizes = {256, largest_team, 384, 192};
    if (target.team_scratch_bytes < team_sieve_bytes) {
      plan.impossible = fmt::format("it needs {} bytes of shared memory a team, and this device gives {}",
                                    team_sieve_bytes, target.team_scratch_bytes);
    }
  }
  return plan;
}

}  // namespace

std::uint32_t test_tile_numbers(const Job& job, const Target& target) {
  constexpr std::uint64_t widest = 256;
  constexpr std::uint64_t tiles_per_core = 8;
  const std::uint64_t share = job.count / (tiles_per_core * static_cast<std::uint64_t>(target.units));
  return static_cast<std::uint32_t>(target.is_gpu() ? widest : std::clamp<std::uint64_t>(share, 1, widest));
}

std::uint32_t flag_tile_bytes(const SieveShape& shape) {
  // Small tiles reach more units, but each tile starts every sieving prime anew.
  return std::min(divide_up(shape.primes, chunk_bytes) * chunk_bytes, segment_bytes);
}

std::uint32_t count_tile_bytes(const SieveShape& shape, const Target& target) {
  constexpr std::uint64_t tiles_per_core = 4;
  const std::uint64_t share =
      shape.count / segment_numbers / (tiles_per_core * static_cast<std::uint64_t>(target.units));
  const std::uint64_t most = target.is_gpu() ? 1 : core_tile_bytes / segment_bytes;
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(share, 1, most)) * segment_bytes;
}

Plan plan_brute_force(const Problem& problem, const Target& target) {
  const auto& job = problem.details_as<Job>();
  return plan_divisions(job, target, job.sum, static_cast<double>(job.largest));
}

Plan plan_trial_division(const Problem& problem, const Target& target) {
  const auto& job = problem.details_as<Job>();
  // A warp waits for its slowest lane, and most warps hold a prime.
  const double idle_lanes = target.is_gpu() && job.sieve.count != 0 ? 20 : 1;
  return plan_divisions(job, target, job.trial_divisions * idle_lanes, std::sqrt(static_cast<double>(job.largest)) / 2);
}

Plan plan_miller_rabin(const Problem& problem, const Target& target) {
  const auto& job = problem.details_as<Job>();
  // A list may hold nothing but primes.
  const double cost = miller_rabin_cost(job) * (job.sieve.count == 0 ? 10 : 1);
  return plan_tests(job, target, cost * static_cast<double>(job.count));
}

Plan plan_sieve_flags(const Problem& problem, const Target& target) {
  const auto& job = problem.details_as<Job>();
  if (job.sieve.count == 0) {
    return {.impossible = "a sieve needs a range (first and count), not a list of numbers"};
  }
  Plan plan = plan_sieve(job, target, flag_tile_bytes(job.sieve), flag_cost);
  plan.range = job.count;
  plan.tiling.width = std::uint64_t{flag_tile_bytes(job.sieve)} * numbers_per_byte;
  return plan;
}

Plan plan_sieve_counts(const Problem& problem, const Target& target) {
  const auto& job = problem.details_as<Job>();
  const std::uint32_t tile_bytes = count_tile_bytes(job.sieve, target);
  Plan plan = plan_sieve(job, target, tile_bytes, 0);
  plan.tiling.width = tile_bytes / segment_bytes;
  return plan;
}

}  // namespace samebits::primes
