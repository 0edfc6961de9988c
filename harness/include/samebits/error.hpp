// The exception for mistakes in what the user gave us. It ends a command with exit status 2.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace samebits {

class InputError : public std::runtime_error {
 public:
  /// `key` names the parameter at fault, if one is, so that the message can point at its line in a case file.
  explicit InputError(const std::string& message, std::string key = {})
      : std::runtime_error(message), key_(std::move(key)) {}

  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  std::string key_;
};

}  // namespace samebits
