// Free host memory, from /proc and the cgroup tree.
#include "worker/host_memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace samebits {
namespace {

/// The number after the word `key`, or with no key the file's first.
std::optional<std::uint64_t> number_in(const std::filesystem::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

}  // namespace

std::uint64_t free_host_memory() {
  const auto available_kib = number_in("/proc/meminfo", "MemAvailable:");
  std::uint64_t free = available_kib ? *available_kib * 1024 : std::numeric_limits<std::uint64_t>::max();

  std::ifstream membership("/proc/self/cgroup");
  for (std::string line; std::getline(membership, line);) {
    if (!line.starts_with("0::/")) {
      continue;
    }
    // A limit may stand on any ancestor. Cached files count as used, but give way.
    std::filesystem::path group = "/sys/fs/cgroup";
    for (const auto& part : "." / std::filesystem::path(line.substr(4))) {
      group /= part;
      if (const auto limit = number_in(group / "memory.max")) {
        free = std::min(free, *limit - std::min(*limit, number_in(group / "memory.stat", "anon").value_or(0)));
      }
    }
  }
  return free;
}

}  // namespace samebits
