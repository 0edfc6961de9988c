// One number as people and programs spell it. Plain spellings go straight to from_chars; the rest are rewritten into
// a plain one first, so that there is still only one rounding.
#include "io/number.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iterator>
#include <string>
#include <type_traits>

#include <samebits/array.hpp>
#include <samebits/error.hpp>
#include <samebits/params.hpp>

#include "io/source.hpp"

namespace samebits::io {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// `starts_with` would call memcmp, which for a byte or two takes longer than reading the number.
bool has_prefix(std::string_view text, std::string_view prefix) {
  return std::ranges::mismatch(prefix, text).in1 == prefix.end();
}

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = has_prefix(text, prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

char symbol_of(DecimalMark mark) { return mark == DecimalMark::comma ? ',' : '.'; }

/// Moves groups of three digits, each after the same thousands mark, from `text` to `plain`.
void take_thousands(std::string_view& text, DecimalMark mark, std::string& plain) {
  // An ordinary space is no thousands mark: "3 456" may as well be two numbers.
  const auto marks =
      std::to_array<std::string_view>({mark == DecimalMark::comma ? "." : ",", "\u00a0", "\u202f", "'", "\u2019", "_"});
  const auto* group = std::ranges::find_if(marks, [&](std::string_view each) { return has_prefix(text, each); });
  for (std::string_view rest = text; group != marks.end() && remove_prefix(rest, *group); text = rest) {
    const std::string_view digits = take_digits(rest);
    if (digits.size() != 3) {
      return;
    }
    std::ranges::copy(digits, std::back_inserter(plain));
  }
}

/// Without the plus sign or thousands marks, and with an ASCII minus, a decimal point and `e` for Fortran's `D`.
/// What cannot be rewritten is passed on, for the parser to refuse.
[[gnu::flatten]] std::string plain_spelling(std::string_view text, DecimalMark mark) {
  std::string plain;
  if (remove_prefix(text, "-") || remove_prefix(text, "\u2212")) {
    plain += '-';
  } else if (!has_prefix(text, "+-")) {
    remove_prefix(text, "+");
  }
  const std::string_view lead = take_digits(text);
  std::ranges::copy(lead, std::back_inserter(plain));
  if (!lead.empty() && lead.size() <= 3 && lead[0] != '0' && text.size() >= 4) {
    take_thousands(text, mark, plain);
  }
  const bool hexadecimal = text.starts_with('x') || text.starts_with('X');
  for (const char c : text) {
    if (c == '.' || c == ',') {
      plain += c == symbol_of(mark) ? '.' : ',';
    } else {
      plain += !hexadecimal && (c == 'D' || c == 'd') ? 'e' : c;
    }
  }
  return plain;
}

/// Newer versions of fast_float report overflow and underflow, but still give the rounded value.
template <class T>
bool read_decimal(std::string_view text, char mark, T& value) {
  const char* const end = text.data() + text.size();
  const fast_float::parse_options options(fast_float::chars_format::general, mark);
  const auto result = fast_float::from_chars_advanced(text.data(), text.data() + text.size(), value, options);
  return result.ptr == end && result.ec != std::errc::invalid_argument;
}

template <class T>
bool read_plain(std::string_view plain, T& value) {
  std::string_view rest = plain;
  const bool negative = remove_prefix(rest, "-");
  if (!remove_prefix(rest, "0x") && !remove_prefix(rest, "0X")) {
    return read_decimal(plain, '.', value);
  }
  const char* const end = rest.data() + rest.size();
  const auto result = std::from_chars(rest.data(), rest.data() + rest.size(), value, std::chars_format::hex);
  value = negative ? -value : value;
  return result.ptr == end && result.ec == std::errc{} && !rest.starts_with('-');
}

[[noreturn]] void refuse_number(std::string_view text, std::string_view reason) {
  throw InputError(fmt::format("{} {}", in_quotes(text), reason));
}

[[noreturn]] void refuse_spelling(std::string_view text, DecimalMark mark) {
  if (text.empty()) {
    throw InputError("a number is missing");
  }
  const bool has_commas = mark == DecimalMark::comma;
  if (is_number(text, has_commas ? DecimalMark::point : DecimalMark::comma)) {
    refuse_number(text, fmt::format("does not fit the decimal {} in use here", has_commas ? "comma" : "point"));
  }
  refuse_number(text, "is not a number");
}

void refuse_if_ambiguous(std::string_view text, DecimalMark mark) {
  if (mark == DecimalMark::point || mark == DecimalMark::comma) {
    return;
  }
  const std::string_view doubtful = mark == DecimalMark::unknown ? ",." : ",";
  if (text.find_first_of(doubtful) != std::string_view::npos && is_number(text, DecimalMark::point) &&
      is_number(text, DecimalMark::comma)) {
    refuse_number(text,
                  "is ambiguous: the mark may set off decimals or thousands, and no other number in the file tells. "
                  "Remove the thousands marks, or add a zero to the decimals");
  }
}

/// Programs write the exponent's sign and people do not, so 1e12 is meant exactly, but 1E+12 is what a spreadsheet
/// makes of 1000000000039. A program's spelling counts only if it shows every digit and they are not those of
/// a double so large that it skips whole numbers.
bool has_lost_digits(std::string_view plain, double value) {
  const std::size_t sign = plain.find('+');
  if (sign == std::string_view::npos || sign == 0 || (plain[sign - 1] != 'e' && plain[sign - 1] != 'E')) {
    return false;
  }
  const std::size_t point = plain.find('.');
  const std::size_t decimals = point < sign ? sign - point - 2 : 0;
  std::size_t exponent = 0;
  std::from_chars(plain.data() + sign + 1, plain.data() + plain.size(), exponent);
  return exponent > decimals ||
         (value >= 0x1p53 && value < 0x1p64 && parse_integer(plain) == static_cast<std::uint64_t>(value));
}

std::uint64_t parse_whole(std::string_view text, DecimalMark mark) {
  if (const auto whole = whole_number<std::uint64_t>(text)) {
    return *whole;
  }
  refuse_if_ambiguous(text, mark);
  const std::string plain = plain_spelling(text, mark);
  double value = 0;
  if (read_plain(plain, value)) {
    if (has_lost_digits(plain, value)) {
      refuse_number(text,
                    "has lost digits: it was rounded when it was saved. Save the numbers with all their digits (in a "
                    "spreadsheet, as text)");
    }
  } else if (plain.empty() || !is_digit(plain[0]) || plain.find_first_of("^_") == std::string::npos) {
    refuse_spelling(text, mark);
  }
  return parse_integer(plain);
}

template <class T>
T parse_float(std::string_view text, DecimalMark mark) {
  T value = 0;
  if (mark == DecimalMark::unknown || !read_decimal(text, symbol_of(mark), value)) {
    refuse_if_ambiguous(text, mark);
    if (!read_plain(plain_spelling(text, mark), value)) {
      refuse_spelling(text, mark);
    }
  }
  if (std::isinf(value) && text.find_first_of(decimal_digits) != std::string_view::npos) {
    refuse_number(text, fmt::format("is too large for {}", name_of(element_type<T>())));
  }
  return value;
}

}  // namespace

template <class T>
T parse_number(std::string_view text, DecimalMark mark) {
  if constexpr (std::is_integral_v<T>) {
    return parse_whole(text, mark);
  } else {
    return parse_float<T>(text, mark);
  }
}

template float parse_number(std::string_view, DecimalMark);
template double parse_number(std::string_view, DecimalMark);
template std::uint64_t parse_number(std::string_view, DecimalMark);

template <class T>
[[gnu::flatten]] std::string_view read_plain_lines(std::string_view text, char separator, DecimalMark mark,
                                                   std::span<std::vector<T>> columns) {
  const char* line = text.data();
  const char* const end = text.data() + text.size();
  const fast_float::parse_options options(fast_float::chars_format::general, symbol_of(mark));
  const auto read = [&](const char* at, T& value) -> const char* {
    if constexpr (std::is_integral_v<T>) {
      const auto result = std::from_chars(at, end, value);
      return result.ec == std::errc{} ? result.ptr : end;
    } else {
      const auto result = fast_float::from_chars_advanced(at, end, value, options);
      return result.ec == std::errc{} && !std::isinf(value) ? result.ptr : end;
    }
  };
  std::array<T, 2> values{};
  while (mark != DecimalMark::unknown && columns[0].size() < columns[0].capacity()) {
    line = std::find_if(line, end, [](char c) { return c != '\n' && c != '\r'; });
    const char* at = line;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      at = read(at, values.at(i));
      if (at == end || (i + 1 < columns.size() ? *at != separator : *at != '\n' && *at != '\r')) {
        return {line, end};
      }
      ++at;
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].push_back(values[i]);
    }
    line = at;
  }
  return {line, end};
}

template std::string_view read_plain_lines(std::string_view, char, DecimalMark, std::span<std::vector<float>>);
template std::string_view read_plain_lines(std::string_view, char, DecimalMark, std::span<std::vector<double>>);
template std::string_view read_plain_lines(std::string_view, char, DecimalMark, std::span<std::vector<std::uint64_t>>);

bool is_number(std::string_view text, DecimalMark mark) {
  double value = 0;
  return read_decimal(text, symbol_of(mark), value) || read_plain(plain_spelling(text, mark), value);
}

std::optional<DecimalMark> proven_mark(std::string_view text) {
  if (std::ranges::none_of(text, [](char c) { return c == '.' || c == ','; })) {
    return std::nullopt;
  }
  const bool fits_point = is_number(text, DecimalMark::point);
  if (fits_point == is_number(text, DecimalMark::comma)) {
    return std::nullopt;
  }
  return fits_point ? DecimalMark::point : DecimalMark::comma;
}

std::optional<bool> parse_bit(std::string_view text) {
  if (is_word(text, "true") || is_word(text, "false")) {
    return text.size() == 4;
  }
  double value = 0;
  const bool is_read = read_decimal(text, '.', value) || (proven_mark(text) && read_decimal(text, ',', value));
  if (!is_read || (text.size() > 1 && is_digit(text[0]) && is_digit(text[1])) || (value != 0 && value != 1)) {
    return std::nullopt;
  }
  return value == 1;
}

bool is_nonzero(std::string_view text) {
  double value = 0;
  if (!read_decimal(text, '.', value) && !read_plain(plain_spelling(text, DecimalMark::point), value)) {
    refuse_spelling(text, DecimalMark::point);
  }
  if (value != 0) {
    return true;
  }
  const auto* telling = std::ranges::find_if(text, [](char c) { return is_letter(c) || (is_digit(c) && c != '0'); });
  return telling != text.end() && is_digit(*telling);
}

}  // namespace samebits::io
