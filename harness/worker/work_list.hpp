// Cuts the arena into pieces for the checker's teams.
#pragma once

#include <cstdint>
#include <vector>

#include "worker/check_data.hpp"
#include "worker/layout.hpp"

namespace samebits {

/// Device pointers to what one buffer is checked against; see Piece.
struct Companions {
  const Cell* golden = nullptr;
  const Cell* lowest = nullptr;
  const Cell* highest = nullptr;
};

struct WorkList {
  std::vector<Piece> pieces;
  std::uint64_t cells = 0;
  std::uint32_t teams = 1;
};

struct WorkLists {
  WorkList every_run;
  WorkList large_inputs;  ///< would cost more to check in every run than the run itself
};

/// `companions` follows `layout.buffers`. Float outputs are checked against their bounds if `bounded`.
WorkLists make_work_lists(const ArenaLayout& layout, const std::vector<Companions>& companions, const Plan& plan,
                          const Target& target, bool bounded);

/// What a working checker records for the canary in this run.
Counter expected_canary(std::uint64_t run);

}  // namespace samebits
