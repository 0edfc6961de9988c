// The descriptions of `primes` and `prime_count`: parameters, inputs, summaries and the tables of variants.
#include "primes/primes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>

#include <samebits/files.hpp>

#include "primes/job.hpp"
#include "primes/reference.hpp"
#include "primes/sieve_inputs.hpp"

namespace samebits::primes {
namespace {

// Both keep the number of tiles within what one launch takes.
constexpr std::uint64_t most_flags = std::uint64_t{1} << 38U;
constexpr std::uint64_t most_counted = std::uint64_t{1} << 48U;

/// The part of a problem that a range settles: the sieve's inputs and the Job.
Problem define_range(const Params& params, std::uint64_t most) {
  const std::uint64_t first = params.integer("first");
  const std::uint64_t count = params.integer("count", 1, most);
  const std::uint64_t room = std::numeric_limits<std::uint64_t>::max() - first;
  if (count - 1 > room) {
    throw InputError(
        fmt::format("{} numbers from {} go past 2^64 - 1; count can be at most {}", count, first, room + 1), "count");
  }
  const auto sieve = std::make_shared<const SieveInputs>(choose_sieve_inputs(first, count));
  Job job{.count = count, .largest = first + (count - 1), .sieve = sieve->shape};
  const auto largest = static_cast<double>(job.largest);
  job.sum = static_cast<double>(count) * (static_cast<double>(first) + largest) / 2;
  // One number in ln n is prime and takes sqrt(n) / 2 divisions. A short range may hold a prime all the same.
  job.trial_divisions = (1 + static_cast<double>(count) / std::log(largest + 3)) * std::sqrt(largest) / 2;
  return {.inputs = specs_of(*sieve),
          .generate = [sieve](std::uint64_t, Arrays& inputs) { fill_tables(*sieve, inputs); },
          .details = job};
}

Problem define_flags_of_range(const Params& params) {
  Problem problem = define_range(params, most_flags);
  const SieveShape range = problem.details_as<Job>().sieve;
  problem.inputs.insert(problem.inputs.begin(), {"numbers", ElementType::u64, range.count});
  problem.generate = [range, tables = problem.generate](std::uint64_t seed, Arrays& inputs) {
    const auto numbers = inputs.get<std::uint64_t>("numbers");
    std::iota(numbers.begin(), numbers.end(), range.first);
    tables(seed, inputs);
  };
  problem.reference = [range](const Arrays&, Reference& reference) {
    flag_range(range.first, reference.outputs.get<bool>("flags"));
  };
  return problem;
}

Problem define_flags_of_list(const Params& params) {
  params.exclude("numbers", {"first", "count"});
  const auto list = std::make_shared<const std::vector<std::uint64_t>>(read_numbers<std::uint64_t>(params, "numbers"));
  if (list->empty()) {
    throw InputError("numbers is empty, so there would be nothing to check", "numbers");
  }
  Job job{.count = list->size(), .largest = std::ranges::max(*list)};
  for (const std::uint64_t number : *list) {
    job.sum += static_cast<double>(number);
    job.trial_divisions += std::sqrt(static_cast<double>(number)) / 2;
  }
  Problem problem{.inputs = {{"numbers", ElementType::u64, job.count}}, .details = job};
  problem.generate = [list](std::uint64_t, Arrays& inputs) {
    std::ranges::copy(*list, inputs.get<std::uint64_t>("numbers").begin());
  };
  problem.reference = [](const Arrays& inputs, Reference& reference) {
    flag_list(inputs.get<std::uint64_t>("numbers"), reference.outputs.get<bool>("flags"));
  };
  return problem;
}

/// Any other byte is left to the harness, which shows its bits.
std::string words_for_flag(std::uint64_t flag) {
  if (flag > 1) {
    return {};
  }
  return flag == 1 ? "prime" : "not prime";
}

Problem define_flags(const Params& params) {
  Problem problem = params.given("numbers") ? define_flags_of_list(params) : define_flags_of_range(params);
  problem.outputs = {{"flags", ElementType::boolean, problem.details_as<Job>().count}};
  problem.summarise = [](const Arrays& outputs) -> Summary {
    return {{"prime_count", static_cast<std::uint64_t>(std::ranges::count(outputs.get<std::uint8_t>("flags"), 1))}};
  };
  problem.describe = [](const Arrays& inputs, const WrongElement& element) -> ElementWords {
    return {fmt::format("the number {}", inputs.get<std::uint64_t>("numbers")[element.index]),
            words_for_flag(element.expected), words_for_flag(element.actual)};
  };
  return problem;
}

std::string words_for_count(std::uint64_t count) { return fmt::format("{} prime{}", count, count == 1 ? "" : "s"); }

Problem define_counts(const Params& params) {
  Problem problem = define_range(params, most_counted);
  const SieveShape range = problem.details_as<Job>().sieve;
  problem.outputs = {{"counts", ElementType::u32, divide_up<std::uint64_t>(range.count, segment_numbers)}};
  problem.reference = [range](const Arrays&, Reference& reference) {
    count_range(range.first, range.count, reference.outputs.get<std::uint32_t>("counts"));
  };
  problem.summarise = [](const Arrays& outputs) -> Summary {
    const auto counts = outputs.get<std::uint32_t>("counts");
    return {{"prime_count", std::accumulate(counts.begin(), counts.end(), std::uint64_t{0})}};
  };
  problem.describe = [range](const Arrays&, const WrongElement& element) -> ElementWords {
    const Stretch segment = stretch_at(range, element.index * segment_bytes, segment_bytes);
    return {fmt::format("the numbers {} to {}", segment.start, segment.last()), words_for_count(element.expected),
            words_for_count(element.actual)};
  };
  return problem;
}

Variant exact_variant(const char* name, const char* description, void (*launch)(const Run&),
                      Plan (*plan)(const Problem&, const Target&)) {
  return {name, description, launch, plan, Repeatability::everywhere, Launches::independent};
}

}  // namespace
}  // namespace samebits::primes

namespace samebits::kernels {

Kernel primes_kernel() {
  using namespace primes;
  return {
      .name = "primes",
      .description = "Flags the primes in a range or a list of 64-bit numbers",
      .params = {{"first", ParamKind::start, "the first number of the range", "2"},
                 {"count", ParamKind::size, "how many numbers the range has", "500000"},
                 {"numbers", ParamKind::list_or_file, "your own numbers, in place of a range"}},
      .summary_keys = {"prime_count"},
      .define = define_flags,
      .variants = {
          exact_variant("brute_force", "every divisor below n, with no early exit", launch_brute_force,
                        plan_brute_force),
          exact_variant("trial_division", "odd divisors up to the square root", launch_trial_division,
                        plan_trial_division),
          exact_variant("miller_rabin", "Miller-Rabin with bases that settle every 64-bit number", launch_miller_rabin,
                        plan_miller_rabin),
          exact_variant("sieve", "a segmented sieve of Eratosthenes, for ranges", launch_sieve_flags, plan_sieve_flags),
      }};
}

Kernel prime_count_kernel() {
  using namespace primes;
  return {.name = "prime_count",
          .description = "Counts the primes in each segment of a range",
          .params = {{"first", ParamKind::start, "the first number of the range", "1"},
                     {"count", ParamKind::size, "how many numbers the range has", "100000000"}},
          .summary_keys = {"prime_count"},
          .define = define_counts,
          .variants = {
              exact_variant("sieve", "a segmented sieve of Eratosthenes", launch_sieve_counts, plan_sieve_counts)}};
}

}  // namespace samebits::kernels
