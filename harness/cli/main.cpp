// The samebits program.
#include <cstdio>

#include "cli/arguments.hpp"
#include "report/words.hpp"
#include "supervisor/interrupt.hpp"

int main(int argc, char** argv) {
  using samebits::ExitStatus;
  try {
    return static_cast<int>(samebits::run_command_line(argc, argv));
  } catch (const std::exception& error) {
    if (samebits::interrupted()) {
      return static_cast<int>(ExitStatus::interrupted);
    }
    static_cast<void>(std::fputs(("samebits: " + samebits::inert(error.what()) + "\n").c_str(), stderr));
    const bool users_mistake = dynamic_cast<const samebits::InputError*>(&error) != nullptr;
    return static_cast<int>(users_mistake ? ExitStatus::bad_input : ExitStatus::untested);
  }
}
