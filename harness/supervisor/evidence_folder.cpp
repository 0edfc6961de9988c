// The size-capped folder beside a report.
#include "supervisor/evidence_folder.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include <samebits/error.hpp>

#include "core/file.hpp"

namespace samebits {
namespace {

namespace fs = std::filesystem;

fs::path folder_beside(const std::string& report_path) { return fs::absolute(report_path).replace_extension(".files"); }

}  // namespace

EvidenceFolder::EvidenceFolder(const std::string& report_path, std::size_t shares)
    : folder_(report_path.empty() ? fs::path() : folder_beside(report_path)),
      room_(report_path.empty() ? 0 : capacity / shares) {}

void EvidenceFolder::clear(const std::string& report_path) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder_beside(report_path), ignored)) {
    for (const char* pattern : {"result-[0-9]*-output.npy", "result-[0-9]*-worker.log"}) {
      if (fnmatch(pattern, entry.path().filename().c_str(), 0) == 0) {
        fs::remove(entry, ignored);
      }
    }
  }
}

std::string EvidenceFolder::output_path(std::size_t result) const {
  return folder_ / fmt::format("result-{}-output.npy", result);
}

std::string EvidenceFolder::admit(const fs::path& file) {
  std::error_code ignored;
  room_ -= std::min<std::uint64_t>(room_, fs::file_size(file, ignored));
  return folder_.filename() / file.filename();
}

void EvidenceFolder::keep_log(std::size_t result, const std::string& log) {
  const fs::path file = folder_ / fmt::format("result-{}-worker.log", result);
  std::error_code ignored;
  if (log.empty() || log.size() > room_ || fs::exists(file, ignored)) {
    return;
  }
  fs::create_directories(folder_, ignored);
  try {
    write_file_atomically(file, log);
    admit(file);
  } catch (const InputError&) {
    room_ = 0;  // the disk is full, and what is left of it is for the report
  }
}

}  // namespace samebits
