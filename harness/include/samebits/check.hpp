// Checks a kernel inside the calling process, for test frameworks. A crash or a hang takes that process with it.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include <samebits/kernel.hpp>

namespace samebits {

struct CheckOptions {
  std::string variant{};  ///< empty for every variant that suits the case
  std::map<std::string, std::string> params{};
  std::uint64_t runs = 0;  ///< 0 for the default
  std::uint64_t seed = 1;
};

struct CheckResult {
  bool passed = false;  ///< at least one variant ran, and all that ran passed
  std::string text;     ///< the diagnoses, or the strength of the pass
};

/// Uses Kokkos if the program has initialised it, and initialises it otherwise. Bad options give a failed outcome.
CheckResult check_kernel(const Kernel& kernel, const CheckOptions& options = {});

}  // namespace samebits
