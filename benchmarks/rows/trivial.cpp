// The trivial kernel's launch. It stands apart from its rows because hipcc 5.2 crashes on the table's types.
#include "rows/trivial.hpp"

#include <algorithm>

#include <samebits/run.hpp>

namespace samebits::bench {

void launch_trivial(const Run& run) {
  const auto values = run.output<std::uint32_t>("values");
  const auto count = static_cast<std::uint32_t>(values.size());
  // With a GPU thread for each of millions of elements, starting them would take ten times as long as the writes.
  const std::uint32_t threads = on_gpu ? std::min(count, 1U << 18U) : count;
  const Kokkos::RangePolicy<Space, Kokkos::IndexType<std::uint32_t>> all(run.space(), 0, threads);
  Kokkos::parallel_for(
      "trivial", lightweight(all), KOKKOS_LAMBDA(std::uint32_t index) {
        values(index) = trivial_value(index);
        while (on_gpu && (index += threads) < count) {
          values(index) = trivial_value(index);
        }
      });
}

}  // namespace samebits::bench
