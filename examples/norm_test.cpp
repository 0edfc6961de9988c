// A GoogleTest test of a function that knows nothing of samebits: it takes an ordinary View and reduces to the host.
#include <cmath>
#include <samebits/gtest.hpp>
#include <samebits/samebits.hpp>

double euclidean_norm(const Kokkos::View<const double*>& x) {
  double squares = 0;
  Kokkos::parallel_reduce(
      "norm", x.size(), KOKKOS_LAMBDA(std::size_t i, double& sum) { sum += x(i) * x(i); }, squares);
  return std::sqrt(squares);
}

long double reference_norm(std::span<const double> x) {
  long double squares = 0;
  for (const long double value : x) {
    squares += value * value;
  }
  return std::sqrt(squares);
}

TEST(Norm, IsAccurateAndTheSameEveryTime) {
  samebits::KernelCheck check("norm", 10'000, samebits::Input<double>("x"), samebits::Returned<double>("norm"));
  // A sum of n positive terms is off by at most n * 2^-53 of its value, in any order.
  check.reference(reference_norm).variant("reduce", euclidean_norm).within({.relative = 10'000 * 0x1p-53});
  EXPECT_TRUE(samebits::passes(check, {.runs = 200}));
  EXPECT_TRUE(samebits::passes(check, {.params = {{"n", "33"}}, .runs = 200}));
}
