// A cuBLAS handle that ends with its last user.
#pragma once

#include <cublas_v2.h>

#include <memory>
#include <stdexcept>

namespace samebits::bench {

inline std::shared_ptr<cublasContext> start_cublas() {
  cublasHandle_t created = nullptr;
  if (cublasCreate(&created) != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error("cuBLAS did not start");
  }
  return {created, cublasDestroy};
}

}  // namespace samebits::bench
