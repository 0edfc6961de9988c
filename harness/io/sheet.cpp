// Vectors, tables and 0/1 matrices from text, CSV or TSV.
#include <fmt/format.h>

#include <type_traits>

#include <samebits/error.hpp>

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
    for (const std::size_t column : layout.numbers) {
      if (const auto mark = proven_mark(rows.cell(column))) {
        return *mark;
      }
    }
  }
  return has_semicolons ? DecimalMark::unknown : DecimalMark::presumed_point;
}

bool parse_spelt_bit(const Source& source, std::string_view cell) {
  if (is_word(cell, "true") || is_word(cell, "false")) {
    return cell.size() == 4;
  }
  // With a leading zero or three decimals after a comma, it may be a string of bits or a thousand.
  const DecimalMark mark = proven_mark(cell).value_or(DecimalMark::point);
  if (is_number(cell, mark) && (cell.size() < 2 || !is_digit(cell[1]))) {
    try {
      const auto value = parse_number<double>(cell, mark);
      if (value == 0 || value == 1) {
        return value == 1;
      }
    } catch (const InputError& error) {
      source.fail_at(cell, error.what());
    }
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
  if (layout.numbers.size() != count && (count != 1 || !layout.is_one_row)) {
    source.fail_at(
        layout.data,
        fmt::format("expected {} of numbers, but found {}", count == 1 ? "one column or one row" : "two columns",
                    layout.numbers.size() == 1 ? "one column" : fmt::format("{} columns", layout.numbers.size())));
  }
  const DecimalMark mark = find_decimal_mark(source, layout);
  Columns<T> columns(count);
  Rows rows(source, layout.data, layout.dialect);
  std::string_view last_line;
  while (rows.next()) {
    for (std::size_t i = 0; i < layout.numbers.size(); ++i) {
      const std::string_view cell = rows.cell(layout.numbers[i]);
      try {
        columns[count == 1 ? 0 : i].push_back(parse_number<T>(cell, mark));
      } catch (const InputError& error) {
        source.fail_at(cell, error.what());
      }
    }
    layout.check_row(source, rows);
    last_line = rows.line();
  }
  layout.check_last_row(source, last_line);
  return columns;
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
