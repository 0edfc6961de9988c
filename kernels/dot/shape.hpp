// How the variants cut a dot product into pieces. The launches and the error bounds both follow from these figures.
#pragma once

#include <algorithm>
#include <cstdint>

#include <samebits/kernel.hpp>

namespace samebits::dot {

/// The longest vector. The ledger's digits have room for the carries of this many terms.
inline constexpr int max_length_bits = 36;

/// Problem::details.
struct Case {
  ElementType type = ElementType::f32;
  std::uint64_t n = 0;
  /// The largest error bound, as a share of the value, that still makes this data a test.
  double useful_bound = 0;
};

/// Calls `function(T{})` with the case's element type.
template <class Function>
auto with_type(ElementType type, const Function& function) {
  return type == ElementType::f32 ? function(float{}) : function(double{});
}

constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

// On a GPU, each thread takes a batch of four 16-byte loads from each vector at a time, and the teams take turns.
inline constexpr int load_bytes = 16;
inline constexpr int batch_loads = 4;
inline constexpr int batch_bytes = load_bytes * batch_loads;
inline constexpr int team_tree_depth = 9;
inline constexpr int max_team_size = 1 << team_tree_depth;
inline constexpr int threads_per_unit = 2048;

inline std::uint64_t batch_length(const Case& dot) { return batch_bytes / size_of(dot.type); }

inline std::uint64_t team_count(const Case& dot, const Target& target, int team_size) {
  const auto threads = static_cast<std::uint64_t>(team_size);
  const std::uint64_t most = static_cast<std::uint64_t>(target.units) * threads_per_unit / threads;
  return std::clamp<std::uint64_t>(divide_up(dot.n, threads * batch_length(dot)), 1, most);
}

// On a CPU, threads take parts, a part is a row of blocks, and a block is summed in lanes. None of this depends on
// the number of threads or on the vector width, so neither do the bits.
inline constexpr std::uint64_t cpu_lanes = 32;  // doubles in half of AVX2's registers
inline constexpr std::uint64_t cpu_chain = 64;
inline constexpr std::uint64_t cpu_block = cpu_lanes * cpu_chain;

inline std::uint64_t part_length(const Case& dot) {
  constexpr std::uint64_t least_blocks = 8;
  constexpr std::uint64_t most_parts = 1024;
  return std::max(least_blocks, divide_up(dot.n, most_parts * cpu_block)) * cpu_block;
}
inline std::uint64_t part_count(const Case& dot) {
  return std::max<std::uint64_t>(1, divide_up(dot.n, part_length(dot)));
}

/// Whether both vectors fit a usual last-level cache.
inline bool fits_cache(const Case& dot) { return 2 * dot.n * size_of(dot.type) <= std::uint64_t{32} << 20U; }

/// The `atomic` variant sums this many products for each atomic addition.
inline constexpr std::uint64_t atomic_chain = 64;

}  // namespace samebits::dot
