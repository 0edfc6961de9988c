// `prime_count` against primesieve on a CPU and against the clock on a GPU.
#include "primes/primes.hpp"
#include "suite.hpp"

namespace samebits::bench {

void add_primes_rows(Suite& suite) {
  const Goal on_gpu{.ours = "sieve", .seconds = 0.005};
  const Goal on_cpu{"sieve", "primesieve_count", 1};
  suite.rows.push_back({.name = "prime_count_10^10",
                        .kernel = kernels::prime_count_kernel(),
                        .params = {{"count", "10^10"}},
                        .goals = {suite.on_gpu ? on_gpu : on_cpu},
                        .samples = suite.on_gpu ? 31 : 5});
  if (!suite.on_gpu) {
    suite.rows.push_back({.name = "prime_count_10^9",
                          .kernel = kernels::prime_count_kernel(),
                          .params = {{"count", "10^9"}},
                          .goals = {{"sieve", "primesieve_count"}}});
  }
}

}  // namespace samebits::bench
