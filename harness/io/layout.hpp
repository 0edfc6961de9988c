// Works out how a sheet of numbers is laid out: its separator, where the data starts and which columns hold numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "io/rows.hpp"
#include "io/source.hpp"

namespace samebits::io {

/// What the caller wants decides whether a line like 1,5 can be a single number.
enum class Content : std::uint8_t { vector, whole_numbers, table };

struct Layout {
  Dialect dialect;
  std::string_view data;             ///< from the first row of data to the end of the file
  std::vector<std::size_t> numbers;  ///< the columns to read
  std::vector<std::size_t> others;   ///< the columns between them that are mostly empty
  std::size_t width = 0;             ///< the columns from here on are mostly empty too
  bool is_one_row = false;

  /// Refuses a number outside the columns of numbers and labels: the row has slipped or has a stray separator.
  void check_row(const Source& source, const Rows& row) const {
    if (!others.empty() || row.cells().size() > width) {
      check_spare_cells(source, row);
    }
  }
  /// Refuses a row that is labelled as a total.
  void check_last_row(const Source& source, std::string_view line) const;

 private:
  void check_spare_cells(const Source& source, const Rows& row) const;
};

Layout find_layout(const Source& source, Content content);

}  // namespace samebits::io
