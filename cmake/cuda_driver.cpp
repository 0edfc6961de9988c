// The three calls that Kokkos 4 and 5 make straight into the CUDA driver, looked up when they are first needed.
// Linking libcuda instead would stop the worker from starting on a machine with no driver, where it has to say so.
#include <cuda.h>
#include <dlfcn.h>

namespace {

template <class Function, class... Arguments>
CUresult call_driver(const char* name, Arguments... arguments) {
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  auto* const function = driver != nullptr ? reinterpret_cast<Function*>(dlsym(driver, name)) : nullptr;
  return function != nullptr ? function(arguments...) : CUDA_ERROR_NOT_INITIALIZED;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): cuda.h's names
CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return call_driver<decltype(cuStreamGetCtx)>("cuStreamGetCtx", stream, context);
}

// cuda.h renames this function to the symbol that is looked up here.
CUresult cuCtxPushCurrent(CUcontext context) {
  return call_driver<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent_v2", context);
}

CUresult cuCtxGetDevice(CUdevice* device) { return call_driver<decltype(cuCtxGetDevice)>("cuCtxGetDevice", device); }
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
