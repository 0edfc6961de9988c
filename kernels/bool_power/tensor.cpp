// The `tensor` variant: an entry is true where the tensor cores count any term.
#include <stdexcept>

#include "bool_power/squaring.hpp"
#include "bool_power/variants.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include "bool_power/tensor_teams.hpp"

namespace samebits::kernels::bool_power {
namespace {

struct Truths {
  Product product;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint64_t tile_at(std::uint64_t rank) const { return product.tile_at(rank); }

  KOKKOS_INLINE_FUNCTION void take(const TensorPolicy::member_type& /*team*/, unsigned tile, unsigned tiles_across,
                                   const TileShare& share) const {
    const unsigned word = (tile % tiles_across * tensor_tile + share.column(0)) / TileShare::columns;
    SAMEBITS_UNROLL
    for (unsigned row = 0; row < TileShare::rows; ++row) {
      std::uint32_t bits = 0;
      for (unsigned bit = 0; bit < TileShare::columns; ++bit) {
        const std::uint32_t count = share.count(row, bit);
        bits += (count < 1 ? count : 1) << bit;
      }
      product.store(tile / tiles_across * tensor_tile + share.row(row), word, bits);
    }
    if (share.thread == 0) product.record(tile);
  }
};

void multiply_on_tensor_cores(const Run& run, const Product& product) {
  count_on_tensor_cores<RightHolds::rows>("bool_power::tensor", run, {product.shape, product.left, product.right},
                                          Truths{product});
}

}  // namespace

void launch_tensor(const Run& run) { raise_by_squaring(run, multiply_on_tensor_cores); }

}  // namespace samebits::kernels::bool_power

#else

void samebits::kernels::bool_power::launch_tensor(const Run& /*run*/) {
  throw std::logic_error("the tensor variant was launched although its plan says that it is impossible");
}

#endif
