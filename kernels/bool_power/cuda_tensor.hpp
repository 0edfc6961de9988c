// NVIDIA's 1-bit tensor instruction, and the asynchronous copy that feeds it. A build for sm_90a gets Hopper's
// `wgmma`; any other from sm_80 on gets `mma.sync`. Both read the same panels and leave the same counts.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

// Counts stay in registers only if every index into them is a constant.
#ifdef __CUDA_ARCH__
#define SAMEBITS_UNROLL _Pragma("unroll")
#else
#define SAMEBITS_UNROLL
#endif

namespace samebits::kernels::bool_power::cuda {

/// A thread's share of 64 rows by 128 columns. In thread t of 128, element 4 j + 2 h + e counts for
/// row 16 (t / 32) + 8 h + t % 32 / 4 and column 8 j + 2 (t % 4) + e.
using Counts = Kokkos::Array<std::uint32_t, 64>;

/// Where the instruction wants the 32-bit `word` (0..7) of a panel's `line`: in blocks of 8 lines by 16 bytes.
KOKKOS_INLINE_FUNCTION unsigned panel_index(unsigned line, unsigned word) {
  return line / 8 * 64 + word / 4 * 32 + line % 8 * 4 + word % 4;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define SAMEBITS_PTX(...) asm volatile(__VA_ARGS__)

KOKKOS_INLINE_FUNCTION unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}
#else
// The host pass, and architectures on which the variant is never launched.
#define SAMEBITS_PTX(...)
#endif

#define SAMEBITS_FOUR(array, at) \
  "+r"((array)[at]), "+r"((array)[(at) + 1]), "+r"((array)[(at) + 2]), "+r"((array)[(at) + 3])
#define SAMEBITS_SIXTEEN(array, at)                                                         \
  SAMEBITS_FOUR(array, at), SAMEBITS_FOUR(array, (at) + 4), SAMEBITS_FOUR(array, (at) + 8), \
      SAMEBITS_FOUR(array, (at) + 12)
#define SAMEBITS_COUNTS(array) \
  SAMEBITS_SIXTEEN(array, 0), SAMEBITS_SIXTEEN(array, 16), SAMEBITS_SIXTEEN(array, 32), SAMEBITS_SIXTEEN(array, 48)

/// Starts to copy 16 bytes from global to shared memory.
KOKKOS_INLINE_FUNCTION void start_copy([[maybe_unused]] void* to, [[maybe_unused]] const void* from) {
  SAMEBITS_PTX("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)), "l"(from) : "memory");
}

KOKKOS_INLINE_FUNCTION void end_copy_group() { SAMEBITS_PTX("cp.async.commit_group;" ::: "memory"); }

/// Waits until only this thread's `pending` latest groups are under way. A barrier then shows the others to the team.
template <int pending>
KOKKOS_INLINE_FUNCTION void await_copies() {
  SAMEBITS_PTX("cp.async.wait_group %0;" ::"n"(pending) : "memory");
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  SAMEBITS_PTX("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

// start_counting adds the common bits of 128 left lines and 128 right lines to `top` and `bottom`. Neither they nor the
// panels may be touched until finish_counting. All 128 threads of the team must call both.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL

KOKKOS_INLINE_FUNCTION void count_half(Counts& counts, const std::uint32_t* left, const std::uint32_t* right) {
  // In units of 16 bytes: the address, the distance to a line's second block, and that to the next 8 lines.
  constexpr std::uint64_t strides = (std::uint64_t{8} << 16U) | (std::uint64_t{16} << 32U);
  const auto descriptor = [](const void* panel) { return strides | (shared_address(panel) / 16 & 0x3fffU); };
  SAMEBITS_PTX(
      "wgmma.mma_async.sync.aligned.m64n128k256.s32.b1.b1.and.popc "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
      "%64, %65, 1;"
      : SAMEBITS_COUNTS(counts)
      : "l"(descriptor(left)), "l"(descriptor(right))
      : "memory");
}

KOKKOS_INLINE_FUNCTION void start_counting(Counts& top, Counts& bottom, const std::uint32_t* left,
                                           const std::uint32_t* right, unsigned /*thread*/) {
  SAMEBITS_PTX("wgmma.fence.sync.aligned;" : SAMEBITS_COUNTS(top), SAMEBITS_COUNTS(bottom)::"memory");
  count_half(top, left, right);
  count_half(bottom, left + panel_index(64, 0), right);
  SAMEBITS_PTX("wgmma.commit_group.sync.aligned;" ::: "memory");
}

KOKKOS_INLINE_FUNCTION void finish_counting(Counts& top, Counts& bottom) {
  SAMEBITS_PTX("wgmma.wait_group.sync.aligned 0;" : SAMEBITS_COUNTS(top), SAMEBITS_COUNTS(bottom)::"memory");
}

#else

KOKKOS_INLINE_FUNCTION void start_counting(Counts& top, Counts& bottom, const std::uint32_t* left,
                                           const std::uint32_t* right, unsigned thread) {
  left += panel_index(thread / 32 * 16, 0) + thread % 32;
  right += thread % 32;
  Kokkos::Array<std::uint32_t, 8> rows{};
  for (unsigned part = 0; part < 8; ++part)
    rows[part] = left[panel_index(part / 4 * 64 + part % 2 * 8, part & 2U ? 4 : 0)];
  SAMEBITS_UNROLL
  for (unsigned block = 0; block < 32; ++block) {
    [[maybe_unused]] Counts& counts = block % 2 == 0 ? top : bottom;
    [[maybe_unused]] const std::uint32_t* a = &rows[block % 2 * 4];
    [[maybe_unused]] const std::uint32_t* b = right + panel_index(block / 2 * 8, 0);
    SAMEBITS_PTX(
        "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : SAMEBITS_FOUR(counts, block / 2 * 4)
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[panel_index(0, 4)]));
  }
}

KOKKOS_INLINE_FUNCTION void finish_counting(Counts& /*top*/, Counts& /*bottom*/) {}

#endif

#undef SAMEBITS_COUNTS
#undef SAMEBITS_SIXTEEN
#undef SAMEBITS_FOUR
#undef SAMEBITS_PTX

}  // namespace samebits::kernels::bool_power::cuda
