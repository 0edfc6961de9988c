// Every Kokkos launch that the harness itself makes.
#include "worker/device.hpp"

#include <algorithm>

#include <samebits/run.hpp>

#include "worker/checker.hpp"
#include "worker/vendor/kokkos_glue.hpp"

namespace samebits {
namespace {

using CheckerPolicy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<checker_team_size, 4>>;

template <class Thread>
KOKKOS_INLINE_FUNCTION std::uint64_t visit_pieces(Thread& thread, const CheckLaunch& launch, std::uint32_t team) {
  std::uint64_t cells = 0;
  for (std::uint32_t index = team; index < launch.piece_count; index += launch.teams) {
    const Piece piece = launch.pieces[index];
    cells += thread.visit(piece);
  }
  return cells;
}

KOKKOS_INLINE_FUNCTION void dirty(vendor::TeamMemory memory, std::uint64_t run, std::uint32_t rank,
                                  std::uint32_t stride) {
  for (std::uint32_t word = rank; word < memory.count; word += stride) {
    memory.words[word] = garbage(run, word);
  }
}

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
struct CheckTeams {
  CheckLaunch launch;

  KOKKOS_INLINE_FUNCTION void operator()(const CheckerPolicy::member_type& team) const {
    const auto rank = static_cast<std::uint32_t>(team.team_rank());
    const vendor::TeamMemory memory = vendor::team_memory(team, launch.dirty_bytes);
    CheckerThread<4> thread(launch, rank, checker_team_size);
    // The threads' counts meet in shared memory, which spares the record all but one atomic a team.
    auto* const cells = reinterpret_cast<unsigned*>(memory.words);
    if (rank == 0) {
      *cells = 0;
    }
    team.team_barrier();
    Kokkos::atomic_add(cells,
                       static_cast<unsigned>(visit_pieces(thread, launch, static_cast<unsigned>(team.league_rank()))));
    team.team_barrier();
    if (rank == 0 && *cells != 0) {
      Kokkos::atomic_add(&thread.record().cells, Counter{*cells});
    }
    dirty(memory, thread.next_run(), rank, checker_team_size);
  }
};
#else
SAMEBITS_VECTORISED void check_on_host(const CheckLaunch& launch, std::uint32_t team, vendor::TeamMemory memory) {
  CheckerThread<16> thread(launch, 0, 1);
  Kokkos::atomic_add(&thread.record().cells, Counter{visit_pieces(thread, launch, team)});
  dirty(memory, thread.next_run(), 0, 1);
}

struct CheckTeams {
  CheckLaunch launch;

  void operator()(const CheckerPolicy::member_type& team) const {
    check_on_host(launch, static_cast<std::uint32_t>(team.league_rank()),
                  vendor::team_memory(team, launch.dirty_bytes));
  }
};
#endif

struct ApplyPatch {
  std::uint64_t* words;
  const Patch* patches;
  const BatchCursor* cursor;

  KOKKOS_INLINE_FUNCTION void operator()(int /*index*/) const {
    const Patch patch = patches[cursor->slot];
    words[patch.word] = (words[patch.word] & ~patch.mask) | patch.value;
  }
};

struct AdvanceCursor {
  BatchCursor* cursor;
  std::uint32_t slots;

  KOKKOS_INLINE_FUNCTION void operator()(int /*index*/) const { cursor->slot += slots; }
};

template <class Functor>
void run_once(const Space& space, const char* label, const Functor& functor) {
  if constexpr (on_gpu) {
    Kokkos::parallel_for(label, lightweight(Kokkos::RangePolicy<Space>(space, 0, 1)), functor);
  } else {
    functor(0);
  }
}

}  // namespace

struct DeviceQueue::Instance {
  Space space = vendor::ordered_space();
};

DeviceQueue::DeviceQueue(int ordinal, int threads)
    : owns_kokkos_(!Kokkos::is_initialized()),
      target_(vendor::select_device(owns_kokkos_ ? ordinal : vendor::device_in_use())) {
  if (owns_kokkos_) {
    vendor::initialize_kokkos(ordinal, threads);
  }
  instance_ = std::make_unique<Instance>();
  stream_ = vendor::stream_of(instance_->space);
  target_.team_scratch_bytes = static_cast<std::uint64_t>(CheckerPolicy::scratch_size_max(0)) / 16 * 16;
  if constexpr (!on_gpu) {
    target_.units = instance_->space.concurrency();
  }
}

DeviceQueue::~DeviceQueue() {
  instance_.reset();
  if (owns_kokkos_) {
    Kokkos::finalize();
  }
}

void DeviceQueue::launch(const Variant& variant, const LaunchState& state) const {
  variant.launch(Run(instance_->space, state));
}

void DeviceQueue::check(const CheckLaunch& launch) const {
#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
  // Waking the other threads would take longer than a small check does.
  if (launch.teams == 1 && launch.dirty_bytes == 0) {
    check_on_host(launch, 0, {nullptr, 0});
    return;
  }
#endif
  CheckerPolicy policy(instance_->space, static_cast<int>(launch.teams), on_gpu ? checker_team_size : 1);
  policy.set_scratch_size(0, Kokkos::PerTeam(static_cast<int>(launch.dirty_bytes)));
  Kokkos::parallel_for("samebits::check", lightweight(policy), CheckTeams{launch});
}

void DeviceQueue::patch(Cell* arena, const Patch* patches, const BatchCursor* cursor, std::uint32_t slot) const {
  run_once(instance_->space, "samebits::inject",
           ApplyPatch{reinterpret_cast<std::uint64_t*>(arena), patches + slot, cursor});
}

void DeviceQueue::advance(BatchCursor* cursor, std::uint32_t slots) const {
  run_once(instance_->space, "samebits::advance", AdvanceCursor{cursor, slots});
}

}  // namespace samebits
