// One number as people and programs spell it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace samebits::io {

enum class DecimalMark : std::uint8_t {
  point,
  comma,
  presumed_point,  ///< nothing in the file says: 1.234 is taken as programs mean it, and 1,234 is refused
  unknown,         ///< nothing says, in a kind of file that often has decimal commas: both are refused
};

/// T is float or double, rounded once, or std::uint64_t, never rounded. Throws an InputError without a place.
template <class T>
T parse_number(std::string_view text, DecimalMark mark);

/// The fast path for lines that hold one plain number for each column and nothing else: reads them straight from the
/// text for as long as they last and the columns have room, and returns the rest. parse_number gives the same values.
template <class T>
std::string_view read_plain_lines(std::string_view text, char separator, DecimalMark mark,
                                  std::span<std::vector<T>> columns);

/// Whether the text is a number when `mark` is the decimal mark.
bool is_number(std::string_view text, DecimalMark mark);

/// The decimal mark that this spelling proves, if any: 12,5 and 1.234.567 prove a comma, 1,234 proves nothing.
std::optional<DecimalMark> proven_mark(std::string_view text);

/// 0, 1, 1.0, 0,00e+00 or TRUE, but not 01, which is more likely two cells that lost their separator.
std::optional<bool> parse_bit(std::string_view text);

/// Whether a number is other than zero, however small it is. Throws like parse_number.
bool is_nonzero(std::string_view text);

}  // namespace samebits::io
