// Marks for functions that host files and device files share, without including Kokkos.
#pragma once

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
