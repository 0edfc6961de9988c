// The table of variants, and what each needs for a case on a device.
#include <fmt/core.h>

#include "bool_power/packed.hpp"
#include "bool_power/shape.hpp"
#include "bool_power/tensor.hpp"
#include "bool_power/variants.hpp"

namespace samebits::kernels::bool_power {
namespace {

constexpr double packed_terms_per_unit = 6000;

/// `terms_per_unit` is how many of a product's n^3 terms one CPU core gets through in a nanosecond.
Plan plan_squaring(const Shape& shape, double terms_per_unit) {
  const auto n = static_cast<double>(shape.n);
  const auto pass = static_cast<double>(shape.words());
  Plan plan{.work = pass + shape.products() * (n * n * n / terms_per_unit + 4 * pass), .team_scratch_bytes = 0};
  if (shape.products() > 1) plan.scratch.push_back({"even", ElementType::bits64, shape.words()});
  if (shape.products() > 2) plan.scratch.push_back({"odd", ElementType::bits64, shape.words()});
  return plan;
}

/// For the variants that spend an operation on every term.
Plan plan_term_by_term(const Shape& shape, const Target& target) {
  Plan plan = plan_squaring(shape, 1);
  const double most_work = target.is_gpu() ? 1e11 : 3e8;
  if (shape.products() > 0 && plan.work > most_work) {
    plan.unsuited = fmt::format("{:.1e} terms, one at a time, take far longer than the bit-packed variants", plan.work);
  }
  return plan;
}

Plan plan_per_element(const Problem& problem, const Target& target) {
  const auto& shape = problem.details_as<Shape>();
  Plan plan = plan_term_by_term(shape, target);
  if (shape.products() > 0) plan.scratch.push_back({"entries", ElementType::u8, shape.n * shape.n});
  return plan;
}

Plan plan_gemm(const Problem& problem, const Target& target) {
  const auto& shape = problem.details_as<Shape>();
  Plan plan = plan_term_by_term(shape, target);
  if (shape.products() == 0) return plan;
  for (const char* name : {"left", "right", "sums"})
    plan.scratch.push_back({name, ElementType::f32, shape.n * shape.n});
  // Kokkos Kernels keeps its blocks under this size.
  plan.team_scratch_bytes = 24000;
  return plan;
}

Plan plan_packed(const Problem& problem, const Target& target) {
  const auto& shape = problem.details_as<Shape>();
  Plan plan = plan_squaring(shape, packed_terms_per_unit);
  if (shape.products() == 0) return plan;
  const PackedLayout layout = packed_layout(shape, target);
  plan.scratch.push_back({"slices", ElementType::bits32, layout.slice_count()});
  plan.scratch.push_back({"strips", ElementType::bits64, layout.strip_count()});
  plan.tiling = {.width = layout.strip_words, .height = layout.tile_rows, .row_length = shape.row_words()};
  if (target.is_gpu()) {
    plan.team_scratch_bytes = gpu_table_bytes;
    plan.team_sizes = {256, 128};
  }
  return plan;
}

Plan plan_tensor(const Problem& problem, const Target& target) {
  if (target.architecture < tensor_architecture) return {.impossible = tensor_is_missing};
  const auto& shape = problem.details_as<Shape>();
  Plan plan = plan_squaring(shape, packed_terms_per_unit);
  if (shape.products() == 0) return plan;
  plan_tensor_teams(plan, shape);
  plan.tiling = {.width = tensor_tile / 64, .height = tensor_tile, .row_length = shape.row_words()};
  return plan;
}

}  // namespace

std::vector<Variant> variants() {
  using enum Launches;
  constexpr Repeatability exact = Repeatability::everywhere;
  return {
      {"per_element", "a thread for each entry of a product", launch_per_element, plan_per_element, exact, independent},
      {"gemm", "Kokkos Kernels' float GEMM with a threshold", launch_gemm, plan_gemm, exact, ordinary},
      {"packed", "packed bits and Four Russians tables", launch_packed, plan_packed, exact, independent},
      {"tensor", "packed bits on the 1-bit tensor instruction", launch_tensor, plan_tensor, exact, independent},
  };
}

}  // namespace samebits::kernels::bool_power
