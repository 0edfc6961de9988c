// The commands that need a worker.
#pragma once

#include "cli/options.hpp"

namespace samebits {

/// `command` is `run` or `stress`.
ExitStatus run_command(const RunOptions& given, Command command);
ExitStatus replay_command(const RunOptions& given);
ExitStatus selftest_command(const RunOptions& options);
ExitStatus list_command(const RunOptions& options);
ExitStatus devices_command(const RunOptions& options);

}  // namespace samebits
