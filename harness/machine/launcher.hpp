// Which of the processes started by mpirun or srun this one is, read from the environment that they leave.
#pragma once

#include <optional>

namespace samebits {

struct Rank {
  int rank = 0;
  int size = 1;
  int local_rank = 0;  ///< among the ranks on this host
  int local_size = 1;

  bool operator==(const Rank&) const = default;
};

/// Knows Open MPI, MPICH and its relatives, and Slurm's srun. A batch script or an salloc shell is not a rank.
std::optional<Rank> launcher_rank();

}  // namespace samebits
