// `samebits compare`: two reports side by side, or many in one table.
#include "cli/compare_command.hpp"

#include <samebits/error.hpp>

#include "core/file.hpp"
#include "report/comparison_json.hpp"
#include "report/comparison_view.hpp"
#include "report/load.hpp"
#include "report/series_view.hpp"
#include "report/words.hpp"

namespace samebits {

ExitStatus compare_command(const CompareOptions& options) {
  const std::vector<ReportFile> files = load_reports(options.reports);
  if (files.empty() || (files.size() == 1 && !has_several_devices(files.front().report))) {
    throw InputError("compare needs two reports or more, or one with several devices; `samebits show` prints one");
  }
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const ReportFile& file : files) {
    paths.push_back(file.path);
  }
  const OutputPaths& outputs = options.outputs;
  check_outputs({outputs.junit, outputs.markdown, outputs.html, options.json}, paths);

  const ComparisonRules rules{.fail_on_slower = options.fail_on_slower, .fail_on_bits = options.fail_on_bits};
  Document document;
  std::string json;
  // A folder says nothing of which report is the old one, even if it holds just two.
  if (paths.size() == 2 && paths == options.reports) {
    const Comparison comparison = compare_reports(files[0].report, files[1].report, rules);
    document = comparison_document(comparison, paths[0], paths[1]);
    json = options.json.empty() ? "" : comparison_json(comparison, files, document);
  } else {
    const Series series = compare_series(files, rules);
    document = series_document(series);
    json = options.json.empty() ? "" : comparison_json(series, document);
  }
  if (!json.empty()) {
    write_file_atomically(options.json, json);
  }
  return present(document, outputs, options.json);
}

}  // namespace samebits
