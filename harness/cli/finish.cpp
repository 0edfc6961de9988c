// Names outputs and hands the report over.
#include "cli/finish.hpp"

#include <fmt/core.h>

#include "core/file.hpp"
#include "report/baseline.hpp"
#include "report/terminal.hpp"
#include "report/words.hpp"
#include "supervisor/report_file.hpp"

namespace samebits {
namespace {

std::vector<std::string> outputs_of(const RunOptions& options) {
  return {options.report,        options.save_output,      options.shrunk_case,
          options.outputs.junit, options.outputs.markdown, options.outputs.html};
}

}  // namespace

RunOptions with_output_names(RunOptions options) {
  for (std::string* path : {&options.report, &options.save_output, &options.shrunk_case, &options.outputs.junit,
                            &options.outputs.markdown, &options.outputs.html}) {
    *path = with_rank(*path);
  }
  if (options.report.empty()) {
    options.report = default_report_path();
  }
  return options;
}

void check_outputs_of(const RunOptions& options, std::vector<std::string> inputs) {
  inputs.insert(inputs.end(), {options.baseline, options.worker});
  check_outputs(outputs_of(options), inputs);
}

void tell_user(const RunOptions& options, std::string_view text) {
  write_all(takes_stdout(outputs_of(options)) ? STDERR_FILENO : STDOUT_FILENO, text);
}

ExitStatus hand_over(const Report& report, const RunOptions& options, const Report* baseline) {
  ExitStatus status = exit_status(report);
  std::string text = terminal_text(report, stdout_takes_colour());
  if (baseline != nullptr) {
    const BaselineOutcome outcome = judge_against_baseline(*baseline, report);
    status = outcome.status;
    text += outcome.text;
  }
  std::string trouble;
  try {
    write_report(report, options.report);
    text += fmt::format("Report: {}\n", inert(options.report));
    write_outputs(report, options.outputs, baseline);
  } catch (const InputError& error) {
    trouble = fmt::format("samebits: {}\n", inert(error.what()));
    status = status == ExitStatus::passed ? ExitStatus::untested : status;
  }
  // The terminal may be gone by now, and the exit status must still tell the result.
  tell_user(options, text);
  write_all(STDERR_FILENO, trouble);
  return status;
}

}  // namespace samebits
