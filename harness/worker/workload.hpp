// One set of inputs with its reference, made once for all the variants of a case.
#pragma once

#include <memory>
#include <string>

#include <samebits/kernel.hpp>

namespace samebits {

struct Workload {
  std::shared_ptr<const Problem> problem;
  Arrays inputs;
  Reference reference;  ///< all zero if the problem has none
  std::string input_digest;
  double seconds = 0;
};

Workload make_workload(const std::shared_ptr<const Problem>& problem, std::uint64_t seed);

std::uint64_t total_bytes(const std::vector<ArraySpec>& arrays);

/// The host memory that the workload and the audit of one variant take.
std::uint64_t host_bytes_needed(const Problem& problem);

}  // namespace samebits
