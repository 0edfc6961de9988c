// Ctrl-C, SIGTERM and a lost terminal ask the command to end with a complete report.
#pragma once

namespace samebits {

void catch_interrupts();
bool interrupted();

}  // namespace samebits
