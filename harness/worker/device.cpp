// Every Kokkos launch that the harness itself makes.
#include "worker/device.hpp"

#include <algorithm>

#include <samebits/run.hpp>

#include "worker/checker.hpp"
#include "worker/vendor/kokkos_glue.hpp"

namespace samebits {
namespace {

using CheckerPolicy = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<checker_team_size, 3>>;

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
    const Stint stint = stint_in(launch, rank, checker_team_size);
    const auto cells = static_cast<unsigned>(check_pieces<4>(launch, static_cast<unsigned>(team.league_rank()), stint));
    if (const unsigned total = vendor::sum_in_first_lane(cells); total != 0) {
      Kokkos::atomic_add(&launch.records[stint.slot].cells, Counter{total});
    }
    if (launch.dirty_bytes != 0) {
      dirty(vendor::team_memory(team, launch.dirty_bytes), stint.next_run, rank, checker_team_size);
    }
  }
};
#else
SAMEBITS_VECTORISED void check_on_host(const CheckLaunch& launch, std::uint32_t team, vendor::TeamMemory memory) {
  const Stint stint = stint_in(launch, 0, 1);
  Kokkos::atomic_add(&launch.records[stint.slot].cells, Counter{check_pieces<2>(launch, team, stint)});
  dirty(memory, stint.next_run, 0, 1);
}

struct CheckTeams {
  CheckLaunch launch;

  void operator()(const CheckerPolicy::member_type& team) const {
    check_on_host(launch, static_cast<std::uint32_t>(team.league_rank()),
                  vendor::team_memory(team, launch.dirty_bytes));
  }
};

struct IdleTeam {
  void operator()(const Kokkos::TeamPolicy<Space>::member_type& /*team*/) const {}
};

/// Kokkos moves the teams' scratch memory when a larger team first runs, which would undo its dirtying.
void settle_team_memory(const Space& space) {
  const int largest = Kokkos::TeamPolicy<Space>(space, 1, 1).team_size_max(IdleTeam{}, Kokkos::ParallelForTag{});
  Kokkos::parallel_for("samebits::settle", Kokkos::TeamPolicy<Space>(space, 1, largest), IdleTeam{});
}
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
#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
  target_.units = instance_->space.concurrency();
  settle_team_memory(instance_->space);
#endif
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
  // Teams cost more to launch than a range, and are needed only for their scratch memory.
  if (launch.dirty_bytes == 0) {
    const auto check = [&](std::uint32_t team) { check_on_host(launch, team, {nullptr, 0}); };
    const Kokkos::RangePolicy<Space, Kokkos::IndexType<std::uint32_t>> teams(instance_->space, 0, launch.teams);
    // Waking the other threads would take longer than a small check does.
    launch.teams == 1 ? check(0) : Kokkos::parallel_for("samebits::check", teams, check);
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
