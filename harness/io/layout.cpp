// Works out how a sheet of numbers is laid out, by majority among its first rows, so that neither a title nor one bad
// row decides. Every later row is then held to that layout.
#include "io/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "io/cell_kind.hpp"
#include "io/number.hpp"

namespace samebits::io {
namespace {

struct SampleRow {
  std::string_view line;
  std::vector<std::string_view> cells;
  std::vector<bool> numeric;

  [[nodiscard]] std::string_view cell(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }
  [[nodiscard]] bool has_number(std::size_t column) const { return column < numeric.size() && numeric[column]; }
  [[nodiscard]] bool has_numbers() const { return std::find(numeric.begin(), numeric.end(), true) != numeric.end(); }
};
using Sample = std::vector<SampleRow>;

Sample take_sample(const Source& source, std::string_view text, Dialect dialect) {
  constexpr std::size_t most_rows = 200;
  constexpr std::size_t enough_rows = 4;
  constexpr std::size_t enough_bytes = std::size_t{64} * 1024;
  Sample sample;
  Rows rows(source, text, dialect);
  while (sample.size() < most_rows &&
         (sample.size() < enough_rows || text.size() - rows.rest().size() < enough_bytes) && rows.next()) {
    SampleRow& row = sample.emplace_back(SampleRow{rows.line(), {rows.cells().begin(), rows.cells().end()}, {}});
    for (const std::string_view cell : row.cells) {
      row.numeric.push_back(is_meant_as_number(cell));
    }
    if (rows.continues() && row.has_numbers()) {
      break;
    }
    rows.skip_pieces();
  }
  return sample;
}

/// The start of each of the first lines, with whatever is in quotes reduced to "0" or "a".
std::vector<std::string> outlines(const Source& source, std::string_view text) {
  constexpr std::size_t most_lines = 200;
  constexpr std::size_t most_bytes = 1024;
  std::vector<std::string> lines;
  for (Rows rows(source, text, {" \t,;", '#', most_bytes}); lines.size() < most_lines && rows.next();) {
    std::string& outline = lines.emplace_back();
    const std::string_view line = rows.line().substr(0, most_bytes);
    for (std::size_t at = 0; at < line.size(); ++at) {
      const std::size_t closing = line[at] == '"' ? line.find('"', at + 1) : std::string_view::npos;
      if (closing != std::string_view::npos) {
        outline += is_meant_as_number(line.substr(at + 1, closing - at - 1)) ? '0' : 'a';
        at = closing;
      } else if (line[at] != '"') {
        outline += line[at];
      }
    }
    if (rows.continues() && std::ranges::any_of(rows.cells(), is_meant_as_number)) {
      break;
    }
    rows.skip_pieces();
  }
  return lines;
}

/// Whether the separator occurs in the line and leaves a number in some cell.
bool splits_off_a_number(std::string_view line, std::string_view separators) {
  Rows row(Source{{}, line}, line, {separators});
  return trim(line).find_first_of(separators) != std::string_view::npos && row.next() &&
         std::ranges::any_of(row.cells(), is_meant_as_number);
}

/// For a vector, whether commas belong to the numbers, as in a single column with 54,1 or 1,000,003 in it.
bool commas_are_inside_numbers(const Source& source, std::span<const std::string> lines, Content content) {
  const auto is_one_number = [&](std::string_view line) {
    line = trim(line);
    return !line.ends_with(',') &&
           (is_number(line, DecimalMark::point) || (content == Content::vector && is_number(line, DecimalMark::comma)));
  };
  const auto commas = [](std::string_view line) { return std::ranges::count(line, ','); };
  const auto first = std::ranges::find_if(lines, is_one_number);
  const std::span<const std::string> body(first, lines.end());
  if (body.empty() || !std::ranges::all_of(body, is_one_number)) {
    return false;
  }
  const bool has_header = first != lines.begin();
  if (has_header && commas(first[-1]) > 0) {
    return false;
  }
  const bool is_ragged = std::ranges::any_of(body, [&](const auto& line) { return commas(line) != commas(*first); });
  if (!is_ragged && !(has_header && body.size() > 1)) {
    source.fail(
        fmt::format("{} is ambiguous: it may be one number or several. Write one number a line, with a "
                    "decimal point and no thousands marks",
                    in_quotes(*first)));
  }
  return true;
}

Dialect find_dialect(const Source& source, std::string_view text, Content content) {
  // A comma may be a decimal mark and a space a part of a label, so they come last.
  constexpr auto candidates = std::to_array<std::string_view>({";", "\t", ",", blanks});
  const std::vector<std::string> lines = outlines(source, text);
  const auto with_numbers = std::ranges::count_if(lines, [&](std::string_view line) {
    return is_meant_as_number(trim(line)) ||
           std::ranges::any_of(candidates, [&](std::string_view each) { return splits_off_a_number(line, each); });
  });
  for (const std::string_view separators : candidates) {
    const auto votes =
        std::ranges::count_if(lines, [&](std::string_view line) { return splits_off_a_number(line, separators); });
    if (votes > 0 && 2 * votes >= with_numbers) {
      const bool single =
          separators == "," && content != Content::table && commas_are_inside_numbers(source, lines, content);
      return {single ? "" : separators};
    }
  }
  return {};
}

/// Takes off the line with which Excel names the separator, and returns that separator.
std::string_view take_separator_hint(std::string_view& text) {
  const std::string_view line = text.substr(0, text.substr(0, 6).find_first_of("\r\n"));
  if (line.size() != 5 || !is_word(line.substr(0, 4), "sep=")) {
    return {};
  }
  text.remove_prefix(line.size());
  return line.substr(4);
}

/// Data frames are saved with their row names in a first column that has no heading. Their column names may be
/// 0, 1, 2... or 1, 2, 3...
bool is_header_over_row_names(const SampleRow& row, const SampleRow& next) {
  if (row.cells.size() < 2 || !row.cells[0].empty() || next.cells[0].empty() || !next.has_numbers()) {
    return false;
  }
  const std::size_t base = row.cells[1] == "0" ? 0 : 1;
  bool counts = (row.cells.size() > 2 || base == 0) && (!next.has_number(0) || next.cells[0] == row.cells[1]);
  for (std::size_t column = 1; counts && column < row.cells.size(); ++column) {
    counts = row.cells[column] == std::to_string(base + column - 1);
  }
  return counts || !row.has_numbers();
}

void classify_columns(std::span<const SampleRow> body, bool has_row_names, Layout& layout) {
  std::vector<std::size_t> numbers;
  std::vector<std::size_t> filled;
  std::size_t rows = 0;
  for (const SampleRow& row : body) {
    if (!row.has_numbers()) {
      continue;
    }
    ++rows;
    numbers.resize(std::max(numbers.size(), row.cells.size()));
    filled.resize(numbers.size());
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      numbers[column] += row.numeric[column] ? 1U : 0U;
      filled[column] += row.cells[column].empty() ? 0U : 1U;
    }
  }
  for (std::size_t column = has_row_names ? 1 : 0; column < numbers.size(); ++column) {
    if (2 * filled[column] < rows) {
      layout.others.push_back(column);
    } else if (2 * numbers[column] >= filled[column]) {
      layout.numbers.push_back(column);
    }
  }
  layout.width = numbers.size();
}

/// In a lone row there is no majority to tell a label or a gap from a slip, so every cell must be a number.
void take_whole_row(const SampleRow& row, Layout& layout) {
  layout.numbers.clear();
  layout.others.clear();
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (!layout.numbers.empty() || !row.cells[column].empty()) {
      layout.numbers.push_back(column);
    }
  }
}

}  // namespace

Layout find_layout(const Source& source, Content content) {
  std::string_view text = source.bytes;
  const std::string_view hint = take_separator_hint(text);
  Layout layout;
  layout.dialect = hint.empty() ? find_dialect(source, text, content) : Dialect{hint};
  if (content != Content::table) {
    layout.dialect.most_cells = 4096;
  }
  const Sample sample = take_sample(source, text, layout.dialect);

  const auto first_number = std::ranges::find_if(sample, &SampleRow::has_numbers);
  if (first_number == sample.end()) {
    source.fail(sample.empty() ? "the file is empty" : "there are no numbers in the first rows of the file");
  }
  const auto header = std::ranges::adjacent_find(sample, is_header_over_row_names);
  const bool has_row_names = header <= first_number;
  const std::span<const SampleRow> body(has_row_names ? header + 1 : sample.begin(), sample.end());
  classify_columns(body, has_row_names, layout);

  auto first = std::ranges::find_if(body, [&](const SampleRow& row) {
    return std::ranges::all_of(layout.numbers, [&](std::size_t column) { return row.has_number(column); });
  });
  if (first == body.end() || layout.numbers.empty()) {
    first = std::ranges::find_if(body, &SampleRow::has_numbers);
  }
  if (first != body.begin()) {
    for (const std::size_t column : layout.numbers) {
      if (may_be_mistyped_number(first[-1].cell(column))) {
        const auto bad = std::ranges::find_if(layout.numbers, [&](std::size_t c) { return !first[-1].has_number(c); });
        const std::string_view cell = bad == layout.numbers.end() ? "" : first[-1].cell(*bad);
        source.fail_at(cell.empty() ? first[-1].line : cell,
                       fmt::format("{}. If this line is a heading, start it with \"# \"",
                                   cell.empty() ? "a number is missing" : in_quotes(cell) + " is not a number"));
      }
    }
  }
  layout.data = text.substr(static_cast<std::size_t>(first->line.data() - text.data()));
  layout.is_one_row = first + 1 == body.end();
  const bool is_under_names = first != body.begin() && first[-1].cells.size() == first->cells.size();
  if (layout.is_one_row && !has_row_names && !is_under_names) {
    take_whole_row(*first, layout);
  }
  return layout;
}

void Layout::check_spare_cells(const Source& source, const Rows& row) const {
  const auto check = [&](std::size_t column) {
    if (is_meant_as_number(row.cell(column))) {
      source.fail_at(row.cell(column), fmt::format("{} stands in a column where the other rows have no number",
                                                   in_quotes(row.cell(column))));
    }
  };
  for (std::size_t i = 0; i < others.size() && others[i] < row.cells().size(); ++i) {
    check(others[i]);
  }
  for (std::size_t column = width; column < row.cells().size(); ++column) {
    check(column);
  }
}

void Layout::check_last_row(const Source& source, std::string_view line) const {
  constexpr auto totals = std::to_array<std::string_view>(
      {"total", "totals", "grand total", "subtotal", "sum", "mean", "average", "summe", "gesamt", "totale", "totaal"});
  Rows row(source, line, dialect);
  row.next();
  for (std::string_view cell : row.cells()) {
    cell.remove_suffix(cell.ends_with(':') ? 1 : 0);
    if (!cell.empty() && is_letter(cell[0]) &&
        std::ranges::any_of(totals, [&](std::string_view word) { return is_word(cell, word); })) {
      source.fail_at(cell, fmt::format("the row {} looks like a total, not data. Remove it", in_quotes(cell)));
    }
  }
}

}  // namespace samebits::io
