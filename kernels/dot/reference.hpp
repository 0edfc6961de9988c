// The exact dot product on the host, and what the error bounds need to know about the data.
#pragma once

#include <limits>
#include <span>

namespace samebits::dot {

/// Reference::facts. All but `value` and `finite` describe the products of finite numbers alone, and are rounded up.
struct Facts {
  double value = 0;      ///< the correctly rounded dot product; the element type holds it exactly
  bool finite = true;    ///< whether every input is
  double magnitude = 0;  ///< the sum of |x[i] y[i]|
  double reach = 0;      ///< the largest magnitude that a sum of some of the products can have
  double largest = 0;    ///< no product is larger
  int quantum = std::numeric_limits<int>::max() / 2;  ///< every product is a multiple of 2^quantum
};

/// T is float or double.
template <class T>
Facts exact_facts(std::span<const T> x, std::span<const T> y);

}  // namespace samebits::dot
