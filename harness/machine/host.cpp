// Names the host, its operating system and its processor.
#include "machine/host.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <iomanip>
#include <sstream>

#include "machine/launcher.hpp"
#include "machine/system_text.hpp"

namespace samebits {
namespace {

utsname system_names() {
  utsname names{};
  uname(&names);
  return names;
}

std::string distribution() {
  std::string name;
  std::istringstream(system_field("/etc/os-release", "PRETTY_NAME", '=')) >> std::quoted(name);
  return name.empty() ? std::string(system_names().sysname) : name;
}

}  // namespace

std::string cpu_name() {
  const std::string model = system_field("/proc/cpuinfo", "model name", ':');
  return model.empty() ? std::string(system_names().machine) : model;
}

std::string kernel_release() { return system_names().release; }

void describe_host(Environment& environment) {
  const utsname names = system_names();
  environment.host = names.nodename;
  environment.os = distribution();
  environment.os_kernel = fmt::format("{} {}", names.sysname, names.release);
  environment.cpu = cpu_name();
  if (const auto rank = launcher_rank()) {
    environment.rank = rank->rank;
    environment.ranks = rank->size;
  }
}

}  // namespace samebits
