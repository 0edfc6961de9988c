// Tells cells that were meant as numbers from headings and labels.
#include "io/cell_kind.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "io/number.hpp"
#include "io/rows.hpp"
#include "io/source.hpp"

namespace samebits::io {
namespace {

bool stands_for_a_value(std::string_view cell) {
  constexpr auto words = std::to_array<std::string_view>(
      {"n/a", "na", "n.a.", "null", "none", "-", "--", "?", "true", "false", "\u221e", "-\u221e"});
  constexpr std::string_view full_width_digit = "\xef\xbc";
  return is_spreadsheet_error(cell) || cell.starts_with(full_width_digit) ||
         std::ranges::any_of(words, [&](std::string_view word) { return is_word(cell, word); });
}

/// 2024-01-31, 1/31/24, 31.01.2024 or 12:30, but not 1.234.567.
bool is_date_or_time(std::string_view cell) {
  const auto has_two = [&](char mark) { return std::ranges::count(cell, mark) == 2; };
  return is_digit(cell[0]) && (has_two('-') || has_two('/') || cell.find(':') != std::string_view::npos ||
                               (has_two('.') && cell.find("..") == std::string_view::npos && cell.size() >= 6 &&
                                cell.find('.', cell.find('.') + 1) - cell.find('.') <= 3));
}

/// A short unit after a number, as in "54.1 EUR", is no word.
bool has_a_word(std::string_view cell) {
  if (const std::size_t space = cell.find(' '); space != std::string_view::npos && cell.size() - space <= 4) {
    cell = cell.substr(0, space);
  }
  return std::search_n(cell.begin(), cell.end(), 3, true, [](char c, bool) { return is_letter(c); }) != cell.end();
}

}  // namespace

bool is_meant_as_number(std::string_view cell) {
  if (cell.empty()) {
    return false;
  }
  if (is_number(cell, DecimalMark::point) || stands_for_a_value(cell)) {
    return true;
  }
  const auto* first = std::ranges::find_if(cell, [](char c) { return is_digit(c) || is_letter(c); });
  return first != cell.end() && is_digit(*first) && !has_a_word(cell) && !is_date_or_time(cell);
}

bool may_be_mistyped_number(std::string_view cell) {
  const auto digits = std::ranges::count_if(cell, is_digit);
  if (digits == 0) {
    return is_meant_as_number(cell);
  }
  const auto other_letters = std::ranges::count_if(cell, [](char c) {
    constexpr std::string_view look_like_digits = "OolI";
    return is_letter(c) && look_like_digits.find(c) == std::string_view::npos;
  });
  if (is_digit(cell[0]) || other_letters == 0 || (digits > other_letters && cell.find('_') == std::string_view::npos)) {
    return true;
  }
  const std::size_t space = cell.rfind(' ');
  return space != std::string_view::npos && is_number(cell.substr(space + 1), DecimalMark::point) &&
         !is_word(cell.substr(0, space), "column");
}

}  // namespace samebits::io
