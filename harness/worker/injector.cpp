// Makes up faults.
#include "worker/injector.hpp"

#include <algorithm>
#include <bit>

namespace samebits {
namespace {

// Kernels draw their inputs from small stream numbers.
constexpr std::uint64_t strike_stream = 0x1000'0000;
constexpr std::uint64_t fault_stream = strike_stream + 1;

Patch patch_at(std::uint64_t byte, std::size_t size, std::uint64_t bits) {
  const std::uint64_t shift = byte % 8 * 8;
  return {byte / 8, low_bytes(static_cast<unsigned>(size)) << shift, bits << shift};
}

}  // namespace

bool Injector::strikes(const Injection& injection, std::uint64_t run) const {
  return Random(seed_, strike_stream).unit(run) < injection.rate;
}

const PlacedBuffer* Injector::pick_buffer(BufferRole role, bool floats_only, std::uint64_t draw) const {
  std::vector<const PlacedBuffer*> fit;
  for (const PlacedBuffer& buffer : layout_->buffers) {
    if (buffer.role == role && buffer.spec.count != 0 && (!floats_only || is_float(buffer.spec.type))) {
      fit.push_back(&buffer);
    }
  }
  return fit.empty() ? nullptr : fit[draw % fit.size()];
}

/// Values that look like the kind of fault, the best likeness first.
std::vector<std::uint64_t> Injector::candidates(InjectedFault kind, const WrongElement& element,
                                                std::uint64_t draw) const {
  const ElementType type = expectation_->golden()[element.output].spec().type;
  const std::uint64_t right = element.expected;
  const auto size = static_cast<unsigned>(size_of(type));
  std::vector<std::uint64_t> values;
  if (kind == InjectedFault::bit_flip) {
    // Not the lowest bit of an integer or of an exponent: those are as likely an off-by-one, and are diagnosed so.
    const unsigned lowest = type == ElementType::f32 ? 24 : type == ElementType::f64 ? 53 : 1;
    const unsigned choices = 8 * size - lowest;
    for (unsigned i = 0; i < choices; ++i) {
      values.push_back(right ^ (std::uint64_t{1} << (lowest + (draw % choices + i) % choices)));
    }
  } else if (kind == InjectedFault::rounding) {
    const std::int64_t above = ordinal(type, element_bits(expectation_->highest()[element.output], element.index));
    values = {from_ordinal(type, (expectation_->independent() ? above : ordinal(type, right)) + 1)};
  } else if (is_float(type)) {
    const double value = float_value(type, right);
    values = {float_bits(type, -3.3 * value - 1.7), float_bits(type, -1e30), low_bytes(size), 0};
  } else {
    values = {type == ElementType::boolean ? right ^ 1U : (right ^ (draw | 6U)) & low_bytes(size), right ^ 3U};
  }
  return values;
}

std::optional<WrongElement> Injector::spoil(InjectedFault kind, std::uint64_t run) const {
  const Random random(Random(seed_, fault_stream).bits(run));
  const PlacedBuffer* buffer = pick_buffer(BufferRole::output, kind == InjectedFault::rounding, random.bits(0));
  if (buffer == nullptr) {
    return std::nullopt;
  }
  WrongElement element{buffer->index, random.below(1, buffer->spec.count)};
  element.expected = element_bits(expectation_->golden()[element.output], element.index);
  const std::uint64_t poison = expectation_->poison(element.output, element.index, run);
  if (kind == InjectedFault::unwritten) {
    element.actual = poison;
    return element;
  }
  for (const std::uint64_t value : candidates(kind, element, random.bits(2))) {
    const bool tolerated = expectation_->independent()
                               ? expectation_->within_bound(element.output, element.index, value)
                               : expectation_->accepts(element.output, element.index, value);
    if (!tolerated && value != poison) {
      element.actual = value;
      return element;
    }
  }
  return std::nullopt;
}

std::optional<Patch> Injector::patch(InjectedFault kind, std::uint64_t run) const {
  const Random random(Random(seed_, fault_stream).bits(run));
  if (kind == InjectedFault::out_of_bounds) {
    const PlacedBuffer& buffer = *pick_buffer(BufferRole::output, false, random.bits(0));
    const std::size_t size = size_of(buffer.spec.type);
    const std::uint64_t beyond = random.below(1, 8) * size;
    return patch_at(random.below(2, 4) == 0 ? buffer.offset - size - beyond : buffer.end() + beyond, size, 0);
  }
  if (kind == InjectedFault::input_modified) {
    const PlacedBuffer* buffer = pick_buffer(BufferRole::input, false, random.bits(0));
    if (buffer == nullptr) {
      return std::nullopt;
    }
    // The lowest bit: a kernel may run on the damaged input, and a high one could make its loops endless.
    const std::uint64_t index = random.below(1, buffer->spec.count);
    const std::size_t size = size_of(buffer->spec.type);
    return patch_at(buffer->offset + index * size, size, element_bits((*inputs_)[buffer->index], index) ^ 1U);
  }
  const auto element = spoil(kind, run);
  if (!element) {
    return std::nullopt;
  }
  const PlacedBuffer& buffer = layout_->buffers[element->output];
  const std::size_t size = size_of(buffer.spec.type);
  return patch_at(buffer.offset + element->index * size, size, element->actual);
}

}  // namespace samebits
