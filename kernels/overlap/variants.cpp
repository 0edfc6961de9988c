// The device code of `overlap`. A team computes one sum.
#include "overlap/variants.hpp"

#include <stdexcept>

#include <samebits/portable.hpp>
#include <samebits/run.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include "bool_power/tensor_teams.hpp"
#endif

namespace samebits::kernels::overlap {
namespace {

struct Sums {
  std::uint32_t* sums;
  Tiles tiles;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint64_t tile_at(std::uint64_t rank) const { return tiles.at(rank); }

  template <class Team>
  KOKKOS_INLINE_FUNCTION void join(const Team& team, std::uint64_t tile, std::uint32_t own) const {
    team.team_reduce(Kokkos::Sum<std::uint32_t>(own));
    if (team.team_rank() == 0) {
      sums[tile] = own;
      tiles.record(tile);
    }
  }

#ifdef KOKKOS_ENABLE_CUDA
  KOKKOS_INLINE_FUNCTION void take(const bool_power::TensorPolicy::member_type& team, unsigned tile,
                                   unsigned /*tiles_across*/, const bool_power::TileShare& share) const {
    std::uint32_t own = 0;
    SAMEBITS_UNROLL
    for (unsigned row = 0; row < bool_power::TileShare::rows; ++row) {
      std::uint32_t in_row = 0;
      for (unsigned column = 0; column < bool_power::TileShare::columns; ++column) {
        in_row += right_weight(share.column(column)) * share.count(row, column);
      }
      own += left_weight(share.row(row)) * in_row;
    }
    join(team, tile, own);
  }
#endif
};

/// The weighted counts of every `stride`-th pair of a tile, from the pair `first` on.
SAMEBITS_VECTORISED KOKKOS_FUNCTION std::uint32_t weigh_pairs(const Shape& shape, const std::uint64_t* matrix,
                                                              std::uint64_t tile, unsigned first, unsigned stride) {
  const std::uint64_t words = shape.row_words();
  const std::uint64_t first_left = tile / bands_of(shape) * band_rows;
  const std::uint64_t first_right = tile % bands_of(shape) * band_rows;
  std::uint32_t sum = 0;
  for (unsigned pair = first; pair < band_rows * band_rows; pair += stride) {
    const std::uint64_t left = first_left + pair / band_rows;
    const std::uint64_t right = first_right + pair % band_rows;
    if (left >= shape.n || right >= shape.n) continue;
    std::uint32_t count = 0;
    for (std::uint64_t word = 0; word < words; ++word) {
      count += count_ones(matrix[left * words + word] & matrix[right * words + word]);
    }
    sum += left_weight(pair / band_rows) * right_weight(pair % band_rows) * count;
  }
  return sum;
}

struct PlainTeams {
  using Policy = Kokkos::TeamPolicy<Space>;
  Shape shape;
  const std::uint64_t* matrix;
  Sums result;

  KOKKOS_INLINE_FUNCTION void operator()(const Policy::member_type& team) const {
    const std::uint64_t tile = result.tile_at(static_cast<std::uint64_t>(team.league_rank()));
    const auto rank = static_cast<unsigned>(team.team_rank());
    result.join(team, tile, weigh_pairs(shape, matrix, tile, rank, static_cast<unsigned>(team.team_size())));
  }
};

Sums sums_of(const Run& run) { return {run.output<std::uint32_t>("sums").data(), run.tiles()}; }

}  // namespace

void launch_plain(const Run& run) {
  const PlainTeams::Policy teams(run.space(), static_cast<int>(run.tiles().count()), on_gpu ? run.team_size() : 1);
  Kokkos::parallel_for(
      "overlap::plain", lightweight(teams),
      PlainTeams{run.problem().details_as<Shape>(), run.input<std::uint64_t>("matrix").data(), sums_of(run)});
}

void launch_tensor([[maybe_unused]] const Run& run) {
#ifdef KOKKOS_ENABLE_CUDA
  const std::uint64_t* matrix = run.input<std::uint64_t>("matrix").data();
  bool_power::count_on_tensor_cores<bool_power::RightHolds::columns>(
      "overlap::tensor", run, {run.problem().details_as<Shape>(), matrix, matrix}, sums_of(run));
#else
  throw std::logic_error("the tensor variant was launched although its plan says that it is impossible");
#endif
}

}  // namespace samebits::kernels::overlap
