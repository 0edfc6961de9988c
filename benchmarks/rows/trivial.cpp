// The trivial kernel's launch. It stands apart from its rows because hipcc 5.2 crashes on the table's types.
#include "rows/trivial.hpp"

#include <algorithm>

#include <samebits/run.hpp>

namespace samebits::bench {
namespace {

using Threads = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::uint32_t>>;

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
void write_values(const Run& run, const View<std::uint32_t>& values) {
  const auto count = static_cast<std::uint32_t>(values.size());
  // With a GPU thread for each of millions of elements, starting them would take ten times as long as the writes.
  const std::uint32_t threads = std::min(count, 1U << 18U);
  Kokkos::parallel_for(
      "trivial", lightweight(Threads(run.space(), 0, threads)), KOKKOS_LAMBDA(std::uint32_t index) {
        values(index) = trivial_value(index);
        while ((index += threads) < count) {
          values(index) = trivial_value(index);
        }
      });
}
#else
/// With the 16-byte vectors that every x86-64 has, the arithmetic would take longer than the writes.
SAMEBITS_VECTORISED void write_part(std::uint32_t* values, std::uint64_t first, std::uint64_t end) {
  auto index = static_cast<std::uint32_t>(first);
  std::generate(values + first, values + end, [&] { return trivial_value(index++); });
}

void write_values(const Run& run, const View<std::uint32_t>& values) {
  const auto threads = static_cast<std::uint32_t>(run.target().units);
  const std::uint64_t count = values.size();
  const std::uint64_t part = (count / threads + 16) / 16 * 16;
  Kokkos::parallel_for("trivial", Threads(run.space(), 0, threads), [&](std::uint32_t thread) {
    write_part(values.data(), std::min(thread * part, count), std::min((thread + 1) * part, count));
  });
}
#endif

}  // namespace

void launch_trivial(const Run& run) { write_values(run, run.output<std::uint32_t>("values")); }

}  // namespace samebits::bench
