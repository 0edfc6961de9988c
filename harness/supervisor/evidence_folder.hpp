// The folder beside a report that holds bad outputs and dead workers' logs. It is made when first needed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace samebits {

/// One device's share of the folder.
class EvidenceFolder {
 public:
  static constexpr std::uint64_t capacity = std::uint64_t{256} << 20U;

  /// An empty `report_path` keeps nothing.
  EvidenceFolder(const std::string& report_path, std::size_t shares);

  /// Removes what an earlier report of this name kept, and nothing else.
  static void clear(const std::string& report_path);

  [[nodiscard]] std::uint64_t room() const { return room_; }
  [[nodiscard]] std::string output_path(std::size_t result) const;

  /// Counts a file that the worker wrote, and returns its path as seen from the report.
  std::string admit(const std::filesystem::path& file);
  /// Keeps the first log of each result, if there is room.
  void keep_log(std::size_t result, const std::string& log);

 private:
  std::filesystem::path folder_;
  std::uint64_t room_;
};

}  // namespace samebits
