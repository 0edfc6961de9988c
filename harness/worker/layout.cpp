// Places buffers and guard bands.
#include "worker/layout.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace samebits {

const PlacedBuffer& ArenaLayout::nearest(std::uint64_t byte) const {
  const auto distance = [&](const PlacedBuffer& buffer) {
    return byte < buffer.offset ? buffer.offset - byte : byte < buffer.end() ? 0 : byte - buffer.end() + 1;
  };
  return *std::min_element(buffers.begin(), buffers.end(),
                           [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

ArenaLayout lay_out(const Problem& problem, const Plan& plan) {
  if (!std::has_single_bit(plan.alignment) || plan.alignment > arena_boundary) {
    throw std::logic_error("Plan::alignment must be a power of two up to 4096");
  }
  const std::uint64_t alignment = std::max<std::uint64_t>(plan.alignment, 256);
  ArenaLayout layout;
  const auto place = [&](BufferRole role, const std::vector<ArraySpec>& specs) {
    for (std::size_t index = 0; index < specs.size(); ++index) {
      // Guards are checked in every run, so they grow with the array that pays for them.
      const std::uint64_t guard = std::clamp<std::uint64_t>(specs[index].bytes() / 128, 512, 32768);
      layout.buffers.push_back({role, specs[index], index, round_up(layout.bytes + guard, alignment)});
      layout.bytes = round_up(layout.buffers.back().end() + guard, 256);
    }
  };
  place(BufferRole::output, problem.outputs);
  place(BufferRole::scratch, plan.scratch);
  place(BufferRole::counters, plan.counters);
  place(BufferRole::input, problem.inputs);
  return layout;
}

std::uint64_t tile_count(const Tiling& tiling, std::uint64_t elements) {
  if (tiling.width == 0 || elements == 0) {
    return 0;
  }
  const auto across = [](std::uint64_t length, std::uint64_t step) { return round_up(length, step) / step; };
  const std::uint64_t row_length = tiling.row_length != 0 ? tiling.row_length : elements;
  return across(row_length, tiling.width) * across(across(elements, row_length), tiling.height);
}

}  // namespace samebits
