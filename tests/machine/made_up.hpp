// Made-up environments and /sys trees, which last as long as one test.
#pragma once

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

namespace samebits {

using Texts = std::map<std::string, std::string>;

class MadeUpVariables {
 public:
  explicit MadeUpVariables(Texts variables) : variables_(std::move(variables)) {
    for (const auto& [name, value] : variables_) {
      setenv(name.c_str(), value.c_str(), 1);
    }
  }
  ~MadeUpVariables() {
    for (const auto& variable : variables_) {
      unsetenv(variable.first.c_str());
    }
  }

 private:
  Texts variables_;
};

class MadeUpTree {
 public:
  explicit MadeUpTree(const Texts& files) {
    for (const auto& [path, text] : files) {
      write(path, text);
    }
  }
  ~MadeUpTree() { std::filesystem::remove_all(root_); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text << '\n';
  }
  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

 private:
  std::filesystem::path root_ = std::filesystem::temp_directory_path() / ("samebits-tree-" + std::to_string(getpid()));
};

}  // namespace samebits
