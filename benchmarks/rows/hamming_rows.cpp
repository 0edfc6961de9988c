// `hamming` against a copy that moves as many bytes, for short, middling and long strings.
#include <cstdint>
#include <string>

#include "hamming/hamming.hpp"
#include "suite.hpp"

namespace samebits::bench {

void add_hamming_rows(Suite& suite) {
  const std::uint64_t words_per_side = suite.on_gpu ? 60'000'000 : 30'000'000;
  for (const std::uint64_t bits : {64U, 818U, 10'000U, 1'000'000U}) {
    const std::uint64_t pairs = words_per_side / ((bits + 63) / 64);
    suite.rows.push_back({.name = "hamming_" + std::to_string(bits) + "_bits",
                          .kernel = kernels::hamming_kernel(),
                          .params = {{"pairs", std::to_string(pairs)}, {"bits", std::to_string(bits)}},
                          .goals = {{"packed", "memory_copy", 0.85}},
                          .samples = 5});
  }
}

}  // namespace samebits::bench
