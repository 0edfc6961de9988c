// One boolean product against cuBLAS on a GPU and M4RI on a CPU. The factors are dense and the product is half true.
#include <string>
#include <utility>
#include <vector>

#include "bool_power/bool_power.hpp"
#include "suite.hpp"

namespace samebits::bench {

void add_bool_power_rows(Suite& suite) {
  const auto add = [&](const std::string& n, int samples, std::vector<Goal> goals) {
    suite.rows.push_back({"bool_power_" + n,
                          kernels::bool_power_kernel(),
                          {{"n", n}, {"power", "2"}, {"pattern", "dense"}},
                          std::move(goals),
                          samples});
  };
  if (suite.on_gpu) {
    // cuBLAS takes its fast int8 path only when n is a multiple of 16.
    for (const char* n : {"4096", "4112"}) {
      add(n, 31, {{"tensor", "cublas_int8", 2}, {"packed", "cublas_sgemm"}});
    }
    for (const char* n : {"16384", "15008"}) {
      add(n, 5, {{"tensor", "cublas_int8", 3}, {"packed", "cublas_sgemm", 10}});
    }
  } else {
    for (const char* n : {"4096", "4321", "8192"}) {
      add(n, 5, {{"packed", "m4ri", 4}});
    }
  }
}

}  // namespace samebits::bench
