// The checker runs on the device under suspicion, so the host tests it. Each function returns what the checker got
// wrong, or nothing.
#pragma once

#include <cstdint>
#include <string>

#include "worker/expectation.hpp"
#include "worker/injector.hpp"
#include "worker/rig.hpp"

namespace samebits {

/// Of every run: did the checker count every cell and find this run's canary?
std::string audit_record(const RunRecord& record, std::uint64_t run, std::uint64_t cells);

/// Before an audited run: are the outputs poisoned, and does the checker find one planted element, and only that?
std::string audit_checker(Rig& rig, const Expectation& expectation, const Injector& injector, std::uint64_t run);

/// After it: did the checker find as many wrong elements as the host?
std::string audit_agreement(const RunRecord& record, std::uint64_t wrong_on_host);

}  // namespace samebits
