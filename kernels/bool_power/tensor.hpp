// How a product is cut up for the 1-bit tensor instruction, which counts the common bits of a left row and a right
// column, 256 terms at a time.
#pragma once

#include <cstdint>

#include <samebits/kernel.hpp>

#include "bool_power/shape.hpp"

namespace samebits::kernels::bool_power {

/// The first CUDA architecture whose 1-bit instruction has AND.
inline constexpr int tensor_architecture = 80;
inline constexpr const char* tensor_is_missing =
    "it needs the 1-bit tensor instruction of a CUDA build for compute capability 8.0 or newer";
inline constexpr unsigned tensor_team_size = 128;
/// A team computes a square tile with this many rows.
inline constexpr unsigned tensor_tile = 128;
inline constexpr unsigned tensor_step_terms = 256;
/// A panel is what one step needs of one factor: 256 terms of each of a tile's rows, or of its columns.
inline constexpr unsigned tensor_panel_bytes = tensor_tile * tensor_step_terms / 8;
/// As many pairs of panels as fit the 48 KiB that every Kokkos gives a team.
inline constexpr unsigned tensor_stages = 5;
inline constexpr unsigned tensor_alignment = 128;
inline constexpr unsigned tensor_stage_bytes = tensor_stages * 2 * tensor_panel_bytes;

SAMEBITS_SHARED std::uint64_t tensor_steps(const Shape& shape) { return blocks_of(shape.n, tensor_step_terms); }

/// The 32-bit words of one factor's panels, which are padded with zeros to whole steps in both directions.
inline std::uint64_t tensor_factor_words(const Shape& shape) {
  const std::uint64_t padded = tensor_steps(shape) * tensor_step_terms;
  return padded * padded / 32;
}

/// Adds what count_on_tensor_cores needs.
inline void plan_tensor_teams(Plan& plan, const Shape& shape) {
  for (const char* name : {"rows", "columns"}) {
    plan.scratch.push_back({name, ElementType::bits32, tensor_factor_words(shape)});
  }
  plan.team_scratch_bytes = tensor_stage_bytes + tensor_alignment;
  plan.team_sizes = {tensor_team_size};
}

}  // namespace samebits::kernels::bool_power
