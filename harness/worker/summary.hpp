// What a result says about one output: its digest, its summary, and whether that is what the case expects.
#pragma once

#include <string>

#include "core/result.hpp"
#include "worker/expectation.hpp"

namespace samebits {

void describe_output(const Problem& problem, const Arrays& outputs, Result& result);

/// Throws an InputError unless `text` is a number.
void check_expected_number(const std::string& key, const std::string& text);

/// Empty if the summary of `outputs` meets `expect`. Otherwise what differs, and whose side the reference is on.
std::string unmet_expectations(const Problem& problem, const Scalars& expect, const Arrays& outputs,
                               const Expectation& expectation);

}  // namespace samebits
