// The order of the products, and the two powers that need none.
#include "bool_power/squaring.hpp"

namespace samebits::kernels::bool_power {
namespace {

void write_identity_or_copy(const Run& run, const Shape& shape, const std::uint64_t* matrix, std::uint64_t* output) {
  for_each_index(
      "bool_power::no_product", run, shape.words(), KOKKOS_LAMBDA(std::uint64_t index) {
        const std::uint64_t row = index / shape.row_words();
        const std::uint64_t identity = index % shape.row_words() == row / 64 ? std::uint64_t{1} << (row % 64) : 0;
        output[index] = shape.power == 0 ? identity : matrix[index];
      });
}

}  // namespace

void raise_by_squaring(const Run& run, void (*multiply)(const Run& run, const Product& product)) {
  const auto& shape = run.problem().details_as<Shape>();
  const std::uint64_t* matrix = run.input<std::uint64_t>("matrix").data();
  std::uint64_t* output = run.output<std::uint64_t>("power").data();
  if (shape.power <= 1) {
    write_identity_or_copy(run, shape, matrix, output);
    return;
  }

  // Only the last product touches the output: an earlier one would cover the poison that shows unwritten words.
  const std::uint64_t* so_far = matrix;
  unsigned done = 0;
  const auto multiply_by = [&](const std::uint64_t* right) {
    const bool is_last = done + 1 == shape.products();
    std::uint64_t* result = is_last ? output : run.scratch<std::uint64_t>(done % 2 == 0 ? "even" : "odd").data();
    multiply(run, {shape, so_far, right, result, run.tiles(), is_last});
    so_far = result;
    ++done;
  };
  std::uint64_t digit = 1;
  while (digit <= shape.power / 2) digit *= 2;
  for (digit /= 2; digit != 0; digit /= 2) {
    multiply_by(so_far);
    if ((shape.power & digit) != 0) multiply_by(matrix);
  }
}

}  // namespace samebits::kernels::bool_power
