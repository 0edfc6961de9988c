// The built-in worker. A new kernel is one more line here.
#include <samebits/kernel.hpp>

#include "bool_power/bool_power.hpp"
#include "dot/dot.hpp"
#include "hamming/hamming.hpp"
#include "mix/mix.hpp"
#include "overlap/overlap.hpp"
#include "primes/primes.hpp"
#include "probes/probes.hpp"

int main(int argc, char** argv) {
  using namespace samebits::kernels;
  std::vector<samebits::Kernel> kernels{
      dot_kernel(),          //
      primes_kernel(),       //
      prime_count_kernel(),  //
      bool_power_kernel(),   //
      hamming_kernel(),      //
      overlap_kernel(),      //
      mix_kernel(),
  };
  for (const samebits::Kernel& probe : probe_kernels()) {
    kernels.push_back(probe);
  }
  return samebits::worker_main(argc, argv, kernels);
}
