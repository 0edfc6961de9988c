// `samebits compare`: two reports side by side, or many in one table.
#include "cli/compare_command.hpp"

#include <samebits/error.hpp>

#include "report/comparison_view.hpp"
#include "report/load.hpp"

namespace samebits {

ExitStatus compare_command(const CompareOptions& options) {
  const std::vector<ReportFile> files = load_reports(options.reports);
  const OutputPaths& outputs = options.outputs;
  check_outputs({outputs.junit, outputs.markdown, outputs.html, options.json}, options.reports);
  if (files.size() != 2) {
    throw InputError("compare needs two reports");
  }
  const Comparison comparison =
      compare_reports(files[0].report, files[1].report, {options.fail_on_slower, options.fail_on_bits});
  return present(comparison_document(comparison, files[0].path, files[1].path), outputs);
}

}  // namespace samebits
