// Launches the parts of `mix`. It has no device code of its own.
#include <samebits/run.hpp>

#include "mix/part.hpp"

namespace samebits::kernels::mixing {

void launch_parts(const Run& run) {
  for (const Part& part : run.problem().details_as<Parts>()) {
    const Part::Choice choice = part.choose(run.target());
    const LaunchState state = part.state_in(run.state(), choice.plan);
    choice.variant->launch(Run(run.space(), state));
  }
}

}  // namespace samebits::kernels::mixing
