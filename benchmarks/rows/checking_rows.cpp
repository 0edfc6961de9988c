// The checking loop: its rate where the kernel is trivial, and its cost where the kernel takes a millisecond.
#include <cstdint>
#include <string>

#include "dot/dot.hpp"
#include "primes/primes.hpp"
#include "rows/trivial.hpp"
#include "suite.hpp"

namespace samebits::bench {
namespace {

Problem define_trivial(const Params& params) {
  return {.outputs = {{"values", ElementType::u32, params.integer("bytes") / sizeof(std::uint32_t)}},
          .generate = [](std::uint64_t /*seed*/, Arrays& /*inputs*/) {},
          .reference =
              [](const Arrays& /*inputs*/, Reference& reference) {
                std::uint32_t index = 0;
                for (std::uint32_t& value : reference.outputs.get<std::uint32_t>("values")) {
                  value = trivial_value(index++);
                }
              }};
}

Plan plan_trivial(const Problem& /*problem*/, const Target& /*target*/) { return {.team_scratch_bytes = 0}; }

Kernel trivial_kernel() {
  return {"trivial",
          "Writes 3 i + 1 to element i",
          {{"bytes", ParamKind::size, "the size of the output"}},
          {},
          define_trivial,
          {{"fill", "writes at memory speed", launch_trivial, plan_trivial, Repeatability::everywhere,
            Launches::independent}}};
}

}  // namespace

void add_checking_rows(Suite& suite) {
  const auto add_trivial = [&](const std::string& name, const char* bytes, int samples, double gpu_ratio) {
    suite.rows.push_back({"checking_" + name,
                          trivial_kernel(),
                          {{"bytes", bytes}},
                          {{"checked:fill", "copy_back_loop", suite.on_gpu ? gpu_ratio : 2}, {"checked:fill", "fill"}},
                          samples});
  };
  add_trivial("4KB", "4096", 1001, 5);
  add_trivial("500KB", "500000", 501, 20);
  add_trivial("64MB", "2^26", 15, 100);

  const double small_run_seconds = suite.on_gpu ? 1 / 300e3 : 0;
  suite.rows.push_back({"checking_small_dot",
                        kernels::dot_kernel(),
                        {{"n", "1000"}},
                        {{.ours = "checked:tuned", .seconds = small_run_seconds}}});
  suite.rows.push_back({"checking_1ms_dot",
                        kernels::dot_kernel(),
                        {{"n", suite.on_gpu ? "2^29" : "2^24"}},
                        {{"checked:tuned", "tuned", 1 / 1.05}},
                        101});
  suite.rows.push_back({"checking_1ms_prime_count",
                        kernels::prime_count_kernel(),
                        {{"count", suite.on_gpu ? "10^10" : "2^26"}},
                        {{"checked:sieve", "sieve", 1 / 1.05}},
                        101});
}

}  // namespace samebits::bench
