// Reads the rank from the variables of Open MPI, Slurm and PMI launchers.
#include "machine/launcher.hpp"

#include <algorithm>
#include <string>

#include "machine/system_text.hpp"

namespace samebits {
namespace {

std::optional<int> count_in(const char* variable) {
  const auto value = whole_number(environment_text(variable));
  return value && *value >= 0 ? value : std::nullopt;
}

std::optional<Rank> rank_from(std::optional<int> rank, std::optional<int> size, std::optional<int> local_rank,
                              std::optional<int> local_size) {
  if (!rank || !size || *rank >= *size) {
    return std::nullopt;
  }
  if (!local_rank || !local_size || *local_rank >= *local_size) {
    return Rank{.rank = *rank, .size = *size};
  }
  return Rank{*rank, *size, *local_rank, *local_size};
}

// Slurm writes one count for each node and folds repeats: "4(x2),3" is 4, 4, 3.
std::optional<int> slurm_tasks_on_this_node() {
  int node = count_in("SLURM_NODEID").value_or(0);
  const std::string counts = environment_text("SLURM_STEP_TASKS_PER_NODE");
  for (const std::string_view group : pieces(counts, ',')) {
    const std::size_t fold = group.find("(x");
    const int nodes =
        fold == std::string_view::npos ? 1 : whole_number(group.substr(fold + 2, group.size() - fold - 3)).value_or(1);
    if (node < nodes) {
      return whole_number(group.substr(0, fold));
    }
    node -= std::max(nodes, 0);
  }
  return std::nullopt;
}

std::optional<Rank> slurm_rank() {
  // A batch script has SLURM_PROCID too, but no step. The step of an salloc shell has a number near 2^32, which is
  // no int.
  if (!count_in("SLURM_STEP_ID")) {
    return std::nullopt;
  }
  return rank_from(count_in("SLURM_PROCID"), count_in("SLURM_STEP_NUM_TASKS"), count_in("SLURM_LOCALID"),
                   slurm_tasks_on_this_node());
}

}  // namespace

std::optional<Rank> launcher_rank() {
  // Inside an allocation mpirun starts its daemons with srun, so its ranks inherit Slurm's variables: it comes first.
  if (auto rank = rank_from(count_in("OMPI_COMM_WORLD_RANK"), count_in("OMPI_COMM_WORLD_SIZE"),
                            count_in("OMPI_COMM_WORLD_LOCAL_RANK"), count_in("OMPI_COMM_WORLD_LOCAL_SIZE"))) {
    return rank;
  }
  const auto hydra_local_rank = count_in("MPI_LOCALRANKID");
  const auto pmi = rank_from(count_in("PMI_RANK"), count_in("PMI_SIZE"), hydra_local_rank, count_in("MPI_LOCALNRANKS"));
  // srun may set PMI_RANK as well, but then only its own variables tell the place on the host.
  const auto slurm = slurm_rank();
  return slurm && !(pmi && hydra_local_rank) ? slurm : pmi;
}

}  // namespace samebits
