// What host files and device files share without including Kokkos: marks for functions, and a count of bits.
#pragma once

#include <cstdint>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define SAMEBITS_SHARED __attribute__((host)) __attribute__((device)) inline
#else
#define SAMEBITS_SHARED inline
#endif

// Compiles a host function, and all that it calls, once per x86-64 level. The loader picks the best that the CPU has,
// so one binary is fast on new CPUs and still starts on old ones.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__) && __GNUC__ >= 12
#define SAMEBITS_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#else
#define SAMEBITS_VECTORISED
#endif

namespace samebits {

SAMEBITS_SHARED std::uint32_t count_ones(std::uint64_t word) {
#if defined(__CUDA_ARCH__)
  return static_cast<std::uint32_t>(__popcll(word));
#else
  return static_cast<std::uint32_t>(__builtin_popcountll(word));
#endif
}

}  // namespace samebits
