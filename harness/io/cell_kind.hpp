// Tells cells that were meant as numbers, well spelt or not, from headings and labels. Erring towards "number" gives
// the user an error with its line; erring the other way would drop data unseen.
#pragma once

#include <string_view>

namespace samebits::io {

/// 12, 1x2, $5, NaN, n/a and #DIV/0! are; price, A12, "2024 report" and dates are not.
bool is_meant_as_number(std::string_view cell);

/// The stricter test for the row just above the data: l2, x54.1 and "about 54" may be numbers too; x1 is a name.
bool may_be_mistyped_number(std::string_view cell);

}  // namespace samebits::io
