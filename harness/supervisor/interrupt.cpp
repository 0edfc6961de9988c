// The one piece of global state: a signal handler can reach no other.
#include "supervisor/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace samebits {
namespace {

std::atomic<bool>& interrupt_flag() {
  static constinit std::atomic<bool> flag = false;
  return flag;
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { interrupt_flag() = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // Under nohup a hang-up stays ignored.
  if (struct sigaction hangup{}; sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
    sigaction(SIGHUP, &action, nullptr);
  }
  // Writing to a dead worker, or past a limit on file size, is an error to handle.
  action.sa_handler = SIG_IGN;
  sigaction(SIGPIPE, &action, nullptr);
  sigaction(SIGXFSZ, &action, nullptr);
  // If our parent left this ignored, a dead worker would vanish without its exit status.
  action.sa_handler = SIG_DFL;
  sigaction(SIGCHLD, &action, nullptr);
}

bool interrupted() { return interrupt_flag(); }

}  // namespace samebits
