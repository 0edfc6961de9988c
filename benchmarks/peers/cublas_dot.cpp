// cuBLAS's dot with its result on the host, and `tuned` on the same terms: writing to host memory that the GPU sees.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <cstring>
#include <stdexcept>

#include "peers/blas_dot.hpp"
#include "peers/cublas_handle.hpp"
#include "worker/catalogue.hpp"

namespace samebits::bench {
namespace {

Job cublas_dot(const Stage& stage) {
  const auto handle = start_cublas();
  const auto calling = [handle](auto function) {
    return [handle, function]<class T>(int n, const T* x, const T* y) {
      T value{};
      return function(handle.get(), n, x, 1, y, 1, &value) == CUBLAS_STATUS_SUCCESS ? value : T{NAN};
    };
  };
  return blas_dot_job(stage, calling(cublasSdot), calling(cublasDdot));
}

Job tuned_to_host(const Stage& stage) {
  void* allocated = nullptr;
  if (cudaMallocHost(&allocated, sizeof(double)) != cudaSuccess) {
    throw std::runtime_error("no pinned memory");
  }
  const std::shared_ptr<void> value(allocated, cudaFreeHost);
  const auto stand = std::make_shared<Stand>(stage, find_variant(*stage.kernel, "tuned"));
  stand->state().buffers[0].data = static_cast<std::byte*>(value.get());
  Job job = bare_job(stage, stand);
  job.prepare = [value] { std::memset(value.get(), 0xff, sizeof(double)); };
  return job;
}

}  // namespace

void add_cublas_dot(Suite& suite) {
  suite.peers["cublas_dot"] = cublas_dot;
  suite.peers["tuned_to_host"] = tuned_to_host;
}

}  // namespace samebits::bench
