// The bits that a float variant must repeat: in each launch shape, its first output that was within the bound.
#pragma once

#include <memory>
#include <vector>

#include <samebits/kernel.hpp>

namespace samebits {

class Baselines {
 public:
  Baselines(std::size_t shapes, Repeatability promise) : by_shape_(shapes), promise_(promise) {}

  /// Null until one is adopted.
  [[nodiscard]] const std::shared_ptr<const Arrays>& of(std::size_t shape) const { return by_shape_[shape]; }
  void adopt(std::size_t shape, const Arrays& outputs);

 private:
  std::vector<std::shared_ptr<const Arrays>> by_shape_;  ///< shapes with equal bits share one copy
  Repeatability promise_;
};

}  // namespace samebits
