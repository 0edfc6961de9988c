// `samebits show`: one report, on the terminal and in other formats.
#include "cli/show_command.hpp"

#include "report/load.hpp"
#include "report/report_view.hpp"

namespace samebits {

ExitStatus show_command(const ShowOptions& options) {
  const OutputPaths& outputs = options.outputs;
  check_outputs({outputs.junit, outputs.markdown, outputs.html}, {options.report});
  return present(report_document(load_report(options.report)), outputs);
}

}  // namespace samebits
