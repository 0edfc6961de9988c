// `dot` against cuBLAS on a GPU, and against OpenBLAS and Kokkos Kernels on a CPU.
#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "dot/dot.hpp"
#include "suite.hpp"

namespace samebits::bench {

void add_dot_rows(Suite& suite) {
  for (const std::string type : {"f32", "f64"}) {
    const auto add = [&](const std::string& n, int samples, std::vector<Goal> goals) {
      suite.rows.push_back({fmt::format("dot_{}_{}", type, n),
                            kernels::dot_kernel(),
                            {{"type", type}, {"n", n}},
                            std::move(goals),
                            samples});
    };
    if (suite.on_gpu) {
      for (const char* n : {"2^10", "2^20"}) {
        add(n, 1001,
            {{"tuned_to_host", "cublas_dot", 2},
             {"tuned_to_host", "cublas_dot_watched"},
             {"tuned", "cublas_dot"},
             {"tuned", "kokkos_kernels"},
             {"exact", "cublas_dot"}});
      }
      add("2^28", 31, {{"tuned", "cublas_dot", 1}, {"exact", "cublas_dot", 0.8}, {"tuned", "kokkos_kernels"}});
      add("250000003", 31, {{"tuned", "cublas_dot", 1}, {"exact", "cublas_dot", 0.8}});
    } else {
      add("2^20", 301,
          {{"tuned", "kokkos_kernels", 4},
           {"tuned", "openblas_dot", 1.5},
           {"tuned", "memory_read"},
           {"exact", "openblas_dot"}});
      add("2^27", 7, {{"tuned", "openblas_dot", 1}, {"tuned", "memory_read"}, {"exact", "openblas_dot", 0.5}});
    }
  }
}

}  // namespace samebits::bench
