// The inner loops of `tuned` and `exact` on a CPU, written in independent lanes for the vectoriser.
#include "dot/cpu_loops.hpp"

#include <algorithm>
#include <array>

#include <samebits/portable.hpp>

#include "dot/expansion.hpp"
#include "dot/ledger.hpp"
#include "dot/shape.hpp"

namespace samebits::dot {
namespace {

/// Calls `step(lane, index)` for each index in begin..end-1, dealing them out to the lanes in turn.
template <std::uint64_t lanes, class Step>
void in_lanes(std::uint64_t begin, std::uint64_t end, const Step& step) {
  for (; begin + lanes <= end; begin += lanes) {
    for (std::uint64_t lane = 0; lane < lanes; ++lane) {
      step(lane, begin + lane);
    }
  }
  for (std::uint64_t lane = 0; lane < (end - begin) % lanes; ++lane) {
    step(lane, begin + lane);
  }
}

template <class T>
double sum_in_lanes(const T* x, const T* y, std::uint64_t n) {
  std::array<double, cpu_lanes> totals{};
  for (std::uint64_t begin = 0; begin < n; begin += cpu_block) {
    std::array<T, cpu_lanes> chains{};
    in_lanes<cpu_lanes>(begin, std::min(n, begin + cpu_block),
                        [&](std::uint64_t lane, std::uint64_t i) { chains[lane] += x[i] * y[i]; });
    for (std::uint64_t lane = 0; lane < cpu_lanes; ++lane) {
      totals[lane] += chains[lane];
    }
  }
  for (std::uint64_t width = cpu_lanes / 2; width > 0; width /= 2) {
    for (std::uint64_t lane = 0; lane < width; ++lane) {
      totals[lane] += totals[lane + width];
    }
  }
  return totals[0];
}

template <class T>
void deposit_in_lanes(const T* x, const T* y, std::uint64_t n, const PrivateEntries& ledger) {
  // Long enough to make emptying the lanes cheap, and short enough to leave an expansion about 40 spare bits.
  constexpr std::uint64_t lanes = 32;
  constexpr std::uint64_t stretch = lanes * 512;
  for (std::uint64_t begin = 0; begin < n; begin += stretch) {
    const std::uint64_t end = std::min(n, begin + stretch);
    std::array<double, lanes * expansion_size<T>> sums{};
    std::array<std::int64_t, lanes> lost{};
    in_lanes<lanes>(begin, end, [&](std::uint64_t lane, std::uint64_t i) {
      lost[lane] |= add_product_exactly(&sums[lane], lanes, x[i], y[i]) ^ 1;
    });
    if (lost == decltype(lost){}) {
      for (const double sum : sums) {
        Ledger<T>::deposit(ledger, sum);
      }
    } else {
      for (std::uint64_t i = begin; i < end; ++i) {
        Ledger<T>::deposit_product(ledger, x[i], y[i]);
      }
    }
  }
}

SAMEBITS_VECTORISED double sum_f32(const float* x, const float* y, std::uint64_t n) { return sum_in_lanes(x, y, n); }
SAMEBITS_VECTORISED double sum_f64(const double* x, const double* y, std::uint64_t n) { return sum_in_lanes(x, y, n); }
SAMEBITS_VECTORISED void deposit_f32(const float* x, const float* y, std::uint64_t n, PrivateEntries ledger) {
  deposit_in_lanes(x, y, n, ledger);
}
SAMEBITS_VECTORISED void deposit_f64(const double* x, const double* y, std::uint64_t n, PrivateEntries ledger) {
  deposit_in_lanes(x, y, n, ledger);
}

}  // namespace

double sum_part(const float* x, const float* y, std::uint64_t n) { return sum_f32(x, y, n); }
double sum_part(const double* x, const double* y, std::uint64_t n) { return sum_f64(x, y, n); }

void deposit_part(const float* x, const float* y, std::uint64_t n, std::int64_t* entries) {
  deposit_f32(x, y, n, {entries});
}
void deposit_part(const double* x, const double* y, std::uint64_t n, std::int64_t* entries) {
  deposit_f64(x, y, n, {entries});
}

}  // namespace samebits::dot
