// Launch functions that each have one bug that was reported in public. See docs/faults.md.
#pragma once

#include <samebits/kernel.hpp>

namespace samebits::faults {

void launch_cut_short(const Run& run);
void launch_uncleared(const Run& run);
void launch_dirty_slots(const Run& run);
void launch_no_barrier(const Run& run);
void launch_no_warp_sync(const Run& run);
void launch_narrow_ballot(const Run& run);
void launch_float_reciprocal(const Run& run);
void launch_float_root(const Run& run);
void launch_narrow_count(const Run& run);
void launch_narrow_index(const Run& run);
void launch_overtaking_copy(const Run& run);
void launch_tf32(const Run& run);
void launch_flush_to_zero(const Run& run);
void launch_stalling_sum(const Run& run);
void launch_bad_unit(const Run& run, int unit);

}  // namespace samebits::faults
