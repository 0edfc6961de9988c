// Sets a variant up on the device and launches its batches.
#include "worker/rig.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"

namespace samebits {

Rig::Rig(const DeviceQueue& queue, const Problem& problem, const Variant& variant, Plan plan)
    : queue_(&queue), variant_(&variant), plan_(std::move(plan)), layout_(lay_out(problem, plan_)) {
  state_.problem = &problem;
  state_.target = queue.target();
  for (const PlacedBuffer& buffer : layout_.buffers) {
    state_.buffers.push_back({buffer.role, buffer.spec});
  }
  const std::uint64_t elements = problem.outputs.at(0).count;
  common_.tiling = plan_.tiling;
  if (plan_.tiling.width != 0 && elements != 0) {
    common_.tiling.row_length = plan_.tiling.row_length != 0 ? plan_.tiling.row_length : elements;
    state_.tile_log.count = tile_of(common_.tiling, round_up(elements, common_.tiling.row_length) - 1) + 1;
  }
  common_.dirty_bytes =
      static_cast<std::uint32_t>(std::min(round_up(plan_.team_scratch_bytes, 16), state_.target.team_scratch_bytes));
  companions_.resize(layout_.buffers.size());
  lists_ = make_work_lists(layout_, companions_, plan_, state_.target, false);
  front_bytes_ = carve(0);
}

/// Shares out the front of the pool and returns its size.
std::uint64_t Rig::carve(std::uintptr_t base) {
  std::uint64_t used = 0;
  const auto take = [&]<class T>(T*& pointer, std::uint64_t count) {
    pointer = reinterpret_cast<T*>(base + used);  // NOLINT(performance-no-int-to-ptr): a base of 0 only measures
    used += round_up(count * sizeof(T), 256);
  };
  take(cursor_, 1);
  take(common_.evidence, 1);
  take(common_.records, largest_batch);
  take(patches_, largest_batch);
  take(pieces_, lists_.every_run.pieces.size() + lists_.large_inputs.pieces.size());
  take(state_.tile_log.units, state_.tile_log.count);
  common_.cursor = cursor_;
  common_.tile_units = state_.tile_log.units;

  places_.assign(layout_.buffers.size(), {});
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const PlacedBuffer& buffer = layout_.buffers[i];
    const std::uint64_t cells = buffer.spec.bytes() / sizeof(Cell) + 1;
    const bool is_output = buffer.role == BufferRole::output;
    const bool mirrored = state_.target.is_gpu() && (is_output || buffer.role == BufferRole::input);
    const bool has_bounds = mirrored && is_output && is_float(buffer.spec.type);
    take(places_[i].golden, mirrored ? cells : 0);
    take(places_[i].lowest, has_bounds ? cells : 0);
    take(places_[i].highest, has_bounds ? cells : 0);
    take(places_[i].kept, is_output ? cells : 0);
  }
  return round_up(used, arena_boundary);
}

const Cell* Rig::mirror(const HostArray& array, const Cell* place) const {
  if (!state_.target.is_gpu()) {
    return reinterpret_cast<const Cell*>(array.bytes().data());
  }
  queue_->copy(const_cast<Cell*>(place), array.bytes().data(), round_up(array.bytes().size(), sizeof(Cell)));
  return place;
}

void Rig::load(Pool& pool, const Arrays& inputs) {
  pool_ = &pool;
  carve(reinterpret_cast<std::uintptr_t>(pool.reserve(bytes_needed())));
  queue_->fill(common_.evidence, 0, sizeof(Evidence));
  for (std::size_t i = 0; i < places_.size(); ++i) {
    if (layout_.buffers[i].role == BufferRole::input) {
      companions_[i].golden = mirror(inputs[layout_.buffers[i].index], places_[i].golden);
    }
  }
}

void Rig::expect(const Expectation& expectation) {
  bounded_ = !expectation.baseline();
  for (std::size_t i = 0; i < expectation.golden().size(); ++i) {
    companions_[i].golden = mirror(expectation.golden()[i], places_[i].golden);
    companions_[i].kept = places_[i].kept;
    queue_->fill(places_[i].kept, 0, round_up(layout_.buffers[i].spec.bytes(), sizeof(Cell)));
    if (bounded_ && is_float(layout_.buffers[i].spec.type)) {
      companions_[i].lowest = mirror(expectation.lowest()[i], places_[i].lowest);
      companions_[i].highest = mirror(expectation.highest()[i], places_[i].highest);
    }
  }
  upload_work_lists();
}

void Rig::upload_work_lists() {
  std::vector<Companions> shown = companions_;
  for (std::size_t i = 0; blind_ && common_.arena != nullptr && i < state_.problem->outputs.size(); ++i) {
    shown[i].golden = reinterpret_cast<const Cell*>(state_.buffers[i].data);
  }
  lists_ = make_work_lists(layout_, shown, plan_, state_.target, bounded_);
  std::vector<Piece> all = lists_.every_run.pieces;
  all.insert(all.end(), lists_.large_inputs.pieces.begin(), lists_.large_inputs.pieces.end());
  queue_->copy(pieces_, all.data(), all.size() * sizeof(Piece));
}

void Rig::arm(const Shape& shape, std::uint64_t run) {
  std::byte* const arena = pool_->place(front_bytes_, arena_bytes()) + shape.offset;
  common_.arena = reinterpret_cast<Cell*>(arena);
  for (std::size_t i = 0; i < layout_.buffers.size(); ++i) {
    state_.buffers[i].data = arena + layout_.buffers[i].offset;
  }
  state_.team_size = shape.team_size;
  state_.tile_log.shift = state_.tile_log.count * shape.rotation / 8;
  graph_ = {};
  if (blind_) {
    upload_work_lists();
  }
  queue_->fill(state_.tile_log.units, 0xff, state_.tile_log.count * sizeof(std::uint16_t));
  begin({.first_run = run});
  const Stopwatch stopwatch;
  enqueue_check(lists_.large_inputs, 0, CheckMode::fill);
  queue_->wait();
  // Filling moves as many bytes as checking does. The first fill also pays for page faults, hence the minimum.
  if (lists_.large_inputs.cells != 0) {
    const double seconds = stopwatch.seconds();
    large_input_seconds_ = large_input_seconds_ == 0 ? seconds : std::min(large_input_seconds_, seconds);
  }
  enqueue_check(lists_.every_run, 0, CheckMode::fill);
}

void Rig::enqueue_check(const WorkList& list, std::uint32_t slot, CheckMode mode) const {
  if (list.pieces.empty()) {
    return;
  }
  const bool every_run = &list == &lists_.every_run;
  CheckLaunch launch = common_;
  launch.pieces = pieces_ + (every_run ? 0 : lists_.every_run.pieces.size());
  launch.piece_count = static_cast<std::uint32_t>(list.pieces.size());
  launch.teams = list.teams;
  launch.dirty_bytes = every_run ? common_.dirty_bytes : 0;
  launch.slot = slot;
  launch.mode = mode;
  if (every_run && inputs_every_run_ && mode == CheckMode::check) {
    launch.piece_count += static_cast<std::uint32_t>(lists_.large_inputs.pieces.size());
    launch.teams = std::max(launch.teams, lists_.large_inputs.teams);
  }
  queue_->check(launch);
}

void Rig::check_inputs_every_run() {
  if (!checks_inputs_every_run()) {
    inputs_every_run_ = true;
    graph_ = {};
  }
}

void Rig::begin(const Batch& batch) {
  queue_->fill(common_.records, 0, batch.runs * sizeof(RunRecord));
  injecting_ = !batch.patches.empty();
  if (injecting_) {
    queue_->copy(patches_, batch.patches.data(), batch.patches.size_bytes());
  }
  const BatchCursor cursor{.first_run = batch.first_run};
  queue_->copy(cursor_, &cursor, sizeof cursor);
}

void Rig::launch(std::uint64_t run, std::uint64_t part, std::uint64_t parts) {
  const auto boundary = [&](std::uint64_t k) { return plan_.range / parts * k + std::min(k, plan_.range % parts); };
  state_.number = run;
  state_.first = parts == 1 ? 0 : boundary(part);
  state_.last = parts == 1 ? plan_.range : boundary(part + 1);
  queue_->launch(*variant_, state_);
}

void Rig::inject(std::uint32_t slot) const {
  if (injecting_) {
    queue_->patch(common_.arena, patches_, cursor_, slot);
  }
}

void Rig::enqueue_run(std::uint64_t run, std::uint32_t slot) {
  launch(run);
  inject(slot);
  enqueue_check(lists_.every_run, slot, CheckMode::check);
}

BatchOutcome Rig::run_batch(const Batch& batch) {
  const Stopwatch stopwatch;
  begin(batch);
  if (batch.use_graph && !graph_) {
    graph_ = queue_->capture([&] {
      for (std::uint32_t slot = 0; slot < runs_per_graph; ++slot) {
        enqueue_run(batch.first_run + slot, slot);
      }
      queue_->advance(cursor_, runs_per_graph);
    });
  }
  std::uint32_t made = 0;
  for (; batch.use_graph && graph_ && made + runs_per_graph <= batch.runs; made += runs_per_graph) {
    graph_();
  }
  const std::uint32_t graph_runs = made;
  for (; made < batch.runs && (made == 0 || stopwatch.seconds() < batch.seconds); ++made) {
    enqueue_run(batch.first_run + made, made - graph_runs);
  }
  return collect(made, graph_runs);
}

BatchOutcome Rig::finish() {
  enqueue_check(lists_.every_run, 0, CheckMode::check);
  return collect(1, 0);
}

BatchOutcome Rig::collect(std::uint32_t runs, std::uint32_t graph_runs) {
  if (!inputs_every_run_) {
    // The cursor has moved past the graphs' runs. If the last run was one of them this slot is -1, modulo 2^32.
    enqueue_check(lists_.large_inputs, runs - 1 - graph_runs, CheckMode::check);
  }
  records_.resize(runs);
  queue_->copy(records_.data(), common_.records, runs * sizeof(RunRecord));
  const std::uint64_t all = lists_.every_run.cells + lists_.large_inputs.cells;
  return {records_, graph_runs, inputs_every_run_ ? all : lists_.every_run.cells, all};
}

RunRecord Rig::drill(std::uint64_t run, const WrongElement& planted) {
  for (std::size_t i = 0; i < state_.problem->outputs.size(); ++i) {
    queue_->copy(state_.buffers[i].data, companions_[i].golden, state_.buffers[i].spec.bytes());
  }
  const std::size_t size = size_of(state_.buffers[planted.output].spec.type);
  write_output(planted.output, planted.index * size, std::as_bytes(std::span(&planted.actual, 1)).first(size));
  begin({.first_run = run});
  enqueue_check(lists_.every_run, 0, CheckMode::drill);
  RunRecord record;
  queue_->copy(&record, common_.records, sizeof record);
  return record;
}

void Rig::read_output(std::size_t output, std::uint64_t first_byte, std::span<std::byte> to) const {
  queue_->copy(to.data(), state_.buffers[output].data + first_byte, to.size());
}

void Rig::write_output(std::size_t output, std::uint64_t first_byte, std::span<const std::byte> from) const {
  queue_->copy(state_.buffers[output].data + first_byte, from.data(), from.size());
}

void Rig::read_kept(const Arrays& golden, Arrays& outputs) const {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const auto bytes = outputs[i].bytes();
    queue_->copy(bytes.data(), companions_[i].kept, bytes.size());
    std::transform(bytes.begin(), bytes.end(), golden[i].bytes().begin(), bytes.begin(), std::bit_xor{});
  }
}

Evidence Rig::read_evidence() const {
  Evidence evidence;
  queue_->copy(&evidence, common_.evidence, sizeof evidence);
  return evidence;
}

std::vector<std::uint16_t> Rig::read_tile_units() const {
  std::vector<std::uint16_t> units(state_.tile_log.count);
  queue_->copy(units.data(), state_.tile_log.units, units.size() * sizeof(std::uint16_t));
  return units;
}

}  // namespace samebits
