// Kernels with the habits of ordinary Kokkos code, and some with ordinary bugs. None of the bugs depends on timing.
#include "user_kernels.hpp"

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <optional>
#include <stdexcept>

#include <samebits/samebits.hpp>

// nvcc wants the functions around device lambdas to have linkage.
namespace user {

using samebits::View;

void add(View<const int> x, View<int> y, std::size_t first, std::size_t last) {
  Kokkos::parallel_for(
      "add", last - first, KOKKOS_LAMBDA(std::size_t i) {
        // In 64 bits, since an overrun adds two guard patterns.
        y(first + i) = static_cast<int>(std::int64_t{y(first + i)} + x(first + i));
      });
}

void plain(View<const int> x, View<int> y) { add(x, y, 0, y.size()); }

void fences(View<const int> x, View<int> y) {
  add(x, y, 0, y.size() / 2);
  Kokkos::fence();
  add(x, y, y.size() / 2, y.size());
}

void allocates(View<const int> x, View<int> y) {
  const Kokkos::View<int*> copy("copy", x.size());
  plain(x, copy);
  plain(copy, y);
}

void prints(View<const int> x, View<int> y) {
  std::printf("{\"kind\": \"failure\", \"message\": \"only a printf\"}\n");
  std::fflush(stdout);
  plain(x, y);
}

void stops_short(View<const int> x, View<int> y) { add(x, y, 0, y.size() < 100 ? y.size() : y.size() - 1); }

void overruns(View<const int> x, View<int> y) {
  plain(x, y);
  plain(View<const int>(y.data() - 1, 1), View<int>(y.data() + y.size(), 1));
}

void throws(View<const int> /*x*/, View<int> /*y*/) { throw std::runtime_error("the user's exception"); }

samebits::Kernel adding() {
  return samebits::KernelCheck("add", 1000, samebits::Input<int>("x").between(9, 15), samebits::InOut<int>("y"))
      .reference([](auto x, auto y) { std::transform(x.begin(), x.end(), y.begin(), y.begin(), std::plus()); })
      .variant("plain", plain)
      .variant("fences", fences)
      .variant("allocates", allocates)
      .variant("prints", prints)
      .variant("stops_short", stops_short)
      .variant("overruns", overruns)
      .variant("throws", throws);
}

std::int64_t total(const samebits::Space& space, View<const std::int8_t> x, std::uint64_t n) {
  std::int64_t result = 0;
  Kokkos::parallel_reduce(
      "total", Kokkos::RangePolicy<Kokkos::IndexType<int>>(space, 0, static_cast<int>(n)),
      KOKKOS_LAMBDA(int i, std::int64_t& sum) { sum += x(i); }, result);
  return result;
}

samebits::Kernel summing() {
  return samebits::KernelCheck("sum", 1000, samebits::ExecutionSpace(),
                               samebits::Input<std::int8_t>("x").between(-128, 127), samebits::Size(),
                               samebits::Returned<std::int64_t>("total"))
      .reference([](auto x, std::uint64_t /*n*/) { return std::accumulate(x.begin(), x.end(), std::int64_t{0}); })
      .variant("reduces", total);
}

// Every second element of x, moved by `steps` units in the last place: x lies from 1 to 1.5, where that is 2^-23.
void thin(View<const float> x, View<float> y, int steps) {
  Kokkos::parallel_for(
      "thin", y.size(), KOKKOS_LAMBDA(std::size_t i) { y(i) = x(2 * i) + static_cast<float>(steps) * 0x1p-23F; });
}

samebits::Kernel thinning(const char* name, const std::optional<samebits::Bound>& bound) {
  const auto twice = [](std::uint64_t n) { return 2 * n; };
  samebits::KernelCheck check(name, 100, samebits::Input<float>("x", twice).between(1, 1.5F),
                              samebits::Output<float>("y"));
  if (bound) {
    check.within(*bound).reference([](std::span<const float> x, std::span<float> y) {
      for (std::size_t i = 0; i < y.size(); ++i) {
        y[i] = x[2 * i];
      }
    });
  }
  const auto off_by = [](std::function<int()> steps) {
    return [steps = std::move(steps)](View<const float> x, View<float> y) { thin(x, y, steps()); };
  };
  const auto alternating = [calls = std::make_shared<int>()] { return ++*calls % 2; };
  return check.variant("exact", off_by([] { return 0; }))
      .variant("two_ulps_off", off_by([] { return 2; }))
      .variant("three_ulps_off", off_by([] { return 3; }))
      .variant("wavers", off_by(alternating))
      .variant("may_waver", off_by(alternating), samebits::Repeatability::may_vary)
      .variant("writes_nothing", [](View<const float> /*x*/, View<float> /*y*/) {});
}

}  // namespace user

std::vector<samebits::Kernel> user_kernels() {
  using samebits::Bound;
  return {user::adding(),
          user::summing(),
          user::thinning("equal", Bound{}),
          user::thinning("ulps", Bound{.ulps = 2}),
          user::thinning("absolute", Bound{.absolute = 0x2p-23}),
          user::thinning("slack", Bound{.relative = 1}),
          user::thinning("unreferenced", std::nullopt)};
}
