// The list of probes.
#include "probes/probes.hpp"

#include "probes/parts.hpp"

namespace samebits::kernels {

std::vector<Kernel> probe_kernels() {
  using namespace probes;
  return {division_kernel(), arithmetic_kernel(), index_kernel(), ballot_kernel(), team_sum_kernel(), copies_kernel()};
}

}  // namespace samebits::kernels
