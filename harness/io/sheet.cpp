// Vectors, tables and 0/1 matrices from text, CSV or TSV.
#include <fmt/format.h>

#include <type_traits>
#include <utility>

#include <samebits/error.hpp>

#include "core/huge_pages.hpp"
#include "io/formats.hpp"
#include "io/layout.hpp"
#include "io/number.hpp"
#include "io/rows.hpp"

namespace samebits::io {
namespace {

/// The first number that can be read in only one way settles the mark for the whole file.
DecimalMark find_decimal_mark(const Source& source, const Layout& layout) {
  const auto has = [&](char c) { return layout.data.find(c) != std::string_view::npos; };
  const bool has_semicolons = layout.dialect.separators == ";";
  const bool may_have_commas = layout.dialect.separators == "," ? has('"') : has(',');
  if (!may_have_commas && (!has_semicolons || !has('.'))) {
    return DecimalMark::point;
  }
  for (Rows rows(source, layout.data, layout.dialect); rows.next();) {
    for (std::size_t i = 0; i < (layout.is_one_row ? rows.cells().size() : layout.numbers.size()); ++i) {
      if (const auto mark = proven_mark(rows.cell(layout.is_one_row ? i : layout.numbers[i]))) {
        return *mark;
      }
    }
  }
  return has_semicolons ? DecimalMark::unknown : DecimalMark::presumed_point;
}

template <class T>
T parse_cell(const Source& source, std::string_view cell, DecimalMark mark) {
  try {
    return parse_number<T>(cell, mark);
  } catch (const InputError& error) {
    source.fail_at(cell, error.what());
  }
}

/// Growing by doubling would touch twice the memory, which takes longer than the parsing. So once a part of the data
/// has shown how many bytes a number takes, this makes room for all of it.
template <class T>
void make_room(std::vector<T>& numbers, const Layout& layout, const Rows& rows) {
  const double share = 1 - static_cast<double>(rows.rest().size()) / static_cast<double>(layout.data.size());
  const double expected = static_cast<double>(numbers.size()) / share;
  if (expected > static_cast<double>(numbers.capacity())) {
    numbers.reserve(static_cast<std::size_t>(1.25 * expected));
    prefer_huge_pages(numbers.data(), numbers.capacity() * sizeof(T));
  }
}

template <class T>
Columns<T> read_down(const Source& source, const Layout& layout, DecimalMark mark) {
  Columns<T> columns(layout.numbers.size());
  const std::string_view separators = layout.dialect.separators;
  // An unquoted comma cannot both separate cells and mark decimals.
  const bool may_be_plain = layout.width == columns.size() && !(separators == "," && mark == DecimalMark::comma);
  std::string_view last_line;
  for (Rows rows(source, layout.data, layout.dialect); rows.next();) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].push_back(parse_cell<T>(source, rows.cell(layout.numbers[i]), mark));
      if (columns[i].size() % 4096 == 1 && columns[i].size() > 1) {
        make_room(columns[i], layout, rows);
      }
    }
    if (rows.continues()) {
      source.fail_at(rows.line(), "this row is far longer than the others");
    }
    layout.check_row(source, rows);
    last_line = rows.line();
    if (may_be_plain) {
      rows.skip_to(read_plain_lines<T>(rows.rest(), separators.empty() ? '\n' : separators[0], mark, columns));
    }
  }
  layout.check_last_row(source, last_line);
  return columns;
}

template <class T>
Columns<T> read_across(const Source& source, const Layout& layout, DecimalMark mark) {
  Columns<T> columns(1);
  Rows rows(source, layout.data, layout.dialect);
  std::size_t first = layout.numbers[0];
  do {
    rows.next();
    for (const std::string_view cell : rows.cells().subspan(std::exchange(first, 0))) {
      columns[0].push_back(parse_cell<T>(source, cell, mark));
    }
    make_room(columns[0], layout, rows);
  } while (rows.continues());
  if (rows.next()) {
    source.fail_at(rows.line(), "expected one column or one row of numbers, but here is a second row");
  }
  return columns;
}

bool parse_spelt_bit(const Source& source, std::string_view cell) {
  if (const auto bit = parse_bit(cell)) {
    return *bit;
  }
  source.fail_at(cell, cell.empty() ? "a 0 or 1 is missing" : fmt::format("{} is not 0 or 1", in_quotes(cell)));
}

void append_bit_cells(const Source& source, const Layout& layout, const Rows& row, BitRows& matrix) {
  matrix.words.resize(++matrix.rows * matrix.words_per_row());
  const std::span<std::uint64_t> words = std::span(matrix.words).last(matrix.words_per_row());
  for (std::size_t column = 0; column < layout.numbers.size(); ++column) {
    const std::string_view cell = row.cell(layout.numbers[column]);
    const bool is_plain = cell.size() == 1 && (cell[0] | 1) == '1';
    const std::uint64_t bit = (is_plain ? cell[0] == '1' : parse_spelt_bit(source, cell)) ? 1 : 0;
    words[column / 64] |= bit << (column % 64);
  }
}

}  // namespace

template <class T>
Columns<T> parse_sheet_columns(const Source& source, std::size_t count) {
  const Content vector = std::is_integral_v<T> ? Content::whole_numbers : Content::vector;
  const Layout layout = find_layout(source, count == 1 ? vector : Content::table);
  if (layout.numbers.size() != count && (count != 1 || !layout.is_one_row || layout.numbers.empty())) {
    source.fail_at(
        layout.data,
        fmt::format("expected {} of numbers, but found {}", count == 1 ? "one column or one row" : "two columns",
                    layout.numbers.size() == 1 ? "one column" : fmt::format("{} columns", layout.numbers.size())));
  }
  const DecimalMark mark = find_decimal_mark(source, layout);
  return layout.numbers.size() == count ? read_down<T>(source, layout, mark) : read_across<T>(source, layout, mark);
}

template Columns<float> parse_sheet_columns(const Source&, std::size_t);
template Columns<double> parse_sheet_columns(const Source&, std::size_t);
template Columns<std::uint64_t> parse_sheet_columns(const Source&, std::size_t);

BitRows parse_sheet_matrix(const Source& source) {
  const Layout layout = find_layout(source, Content::table);
  BitRows matrix;
  matrix.columns = layout.numbers.size();
  bool has_bit_strings = false;
  for (Rows rows(source, layout.data, layout.dialect); rows.next();) {
    if (matrix.rows == 0) {
      const std::string_view first = matrix.columns == 1 ? rows.cell(layout.numbers[0]) : "";
      has_bit_strings = !layout.is_one_row || (first.size() > 1 && is_digit(first[1]));
      has_bit_strings = has_bit_strings && !first.empty();
      matrix.columns = has_bit_strings ? first.size() : matrix.columns;
      check_matrix_shape(source, matrix.columns, matrix.columns);
    }
    if (has_bit_strings) {
      append_bit_string(source, rows.cell(layout.numbers[0]), matrix);
    } else {
      append_bit_cells(source, layout, rows, matrix);
    }
    layout.check_row(source, rows);
  }
  check_matrix_shape(source, matrix.rows, matrix.columns);
  return matrix;
}

}  // namespace samebits::io
