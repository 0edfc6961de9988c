// The start and the end that `run`, `stress` and `replay` share: where their files go, and handing the report over.
#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"

namespace samebits {

/// Gives the report its default name, and under a launcher gives every output its rank.
RunOptions with_output_names(RunOptions options);

/// Throws an InputError unless every output can be written and none is among `inputs` or the options' own inputs.
void check_outputs_of(const RunOptions& options, std::vector<std::string> inputs);

/// Writes the report and its other formats, and prints it. A file that cannot be written turns a pass into `untested`.
ExitStatus hand_over(const Report& report, const RunOptions& options, const Report* baseline = nullptr);

/// Prints to standard output, or to standard error if one of the command's files goes there.
void tell_user(const RunOptions& options, std::string_view text);

}  // namespace samebits
