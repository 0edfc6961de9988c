// The two usual answers: a thread for each entry, and a float GEMM with a threshold.
#include <KokkosBlas3_gemm.hpp>

#include "bool_power/entries.hpp"
#include "bool_power/squaring.hpp"
#include "bool_power/variants.hpp"

namespace samebits::kernels::bool_power {
namespace {

void multiply_per_element(const Run& run, const Product& product) {
  const Shape shape = product.shape;
  std::uint8_t* entries = run.scratch<std::uint8_t>("entries").data();
  for_each_index(
      "bool_power::per_element", run, shape.n * shape.n, KOKKOS_LAMBDA(std::uint64_t index) {
        const std::uint64_t* row = product.left + index / shape.n * shape.row_words();
        const std::uint64_t column = index % shape.n;
        const std::uint64_t* below = product.right + column / 64;
        std::uint64_t any = 0;
        for (std::uint64_t first = 0; first < shape.n; first += 64) {
          std::uint64_t left = row[first / 64];
          const auto terms = static_cast<unsigned>(shape.n - first < 64 ? shape.n - first : 64);
          for (unsigned term = 0; term < terms; ++term, left >>= 1U, below += shape.row_words()) {
            any |= left & (*below >> (column % 64));
          }
        }
        entries[index] = static_cast<std::uint8_t>(any & 1U);
      });
  pack_entries(run, shape, entries, product.result);
}

// The sums count to n at most, which a float holds exactly.
void multiply_by_gemm(const Run& run, const Product& product) {
  using Matrix = Kokkos::View<float**, Kokkos::LayoutRight, Space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  const Shape shape = product.shape;
  const Matrix left(run.scratch<float>("left").data(), shape.n, shape.n);
  const Matrix right(run.scratch<float>("right").data(), shape.n, shape.n);
  const Matrix sums(run.scratch<float>("sums").data(), shape.n, shape.n);
  unpack_entries(run, shape, product.left, Order::by_rows, left.data());
  unpack_entries(run, shape, product.right, Order::by_rows, right.data());
  // The one form of gemm that every Kokkos Kernels has runs on the default instance, which is not the run's.
  run.space().fence();
  KokkosBlas::gemm("N", "N", 1.0F, left, right, 0.0F, sums);
  Space().fence();
  pack_entries(run, shape, sums.data(), product.result);
}

}  // namespace

void launch_per_element(const Run& run) { raise_by_squaring(run, multiply_per_element); }
void launch_gemm(const Run& run) { raise_by_squaring(run, multiply_by_gemm); }

}  // namespace samebits::kernels::bool_power
