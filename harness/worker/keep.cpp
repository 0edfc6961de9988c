// Outputs that go to files.
#include "worker/keep.hpp"

#include <algorithm>
#include <filesystem>

#include <samebits/files.hpp>

namespace samebits {

void save_output(const Problem& problem, const Arrays& outputs, const std::string& path) {
  if (problem.save) {
    problem.save(outputs, path);
  } else {
    write_vector(outputs[0], path);
  }
}

std::string keep_output(const Arrays& outputs, const std::string& name, const Task& task) {
  constexpr std::uint64_t header_bytes = 256;
  const HostArray& array =
      *std::find_if(outputs.begin(), outputs.end(), [&](const HostArray& each) { return each.spec().name == name; });
  if (task.kept_output.empty() || array.spec().bytes() + header_bytes > task.room_to_keep) {
    return {};
  }
  try {
    std::filesystem::create_directories(std::filesystem::path(task.kept_output).parent_path());
    write_vector(array, task.kept_output);
    return task.kept_output;
  } catch (const std::runtime_error&) {
    return {};
  }
}

}  // namespace samebits
