// Cuts text into rows of cells without copying it: any line ends, quoted cells as in RFC 4180, comment lines.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "io/source.hpp"

namespace samebits::io {

struct Dialect {
  /// With a space among them, a run of separators counts as one and no cell is empty.
  std::string_view separators;
  char comment = '#';
  /// A longer row comes in pieces, so that a vector on one line needs no memory for its cells.
  std::size_t most_cells = std::numeric_limits<std::size_t>::max();
};

inline constexpr std::string_view blanks = " \t";

/// A copy reads on from the same place.
class Rows {
 public:
  /// `text` is a part of the source that starts at a line.
  Rows(const Source& source, std::string_view text, Dialect dialect);

  /// Moves to the next row that has something in it, if there is one.
  bool next();

  void skip_pieces() {
    while (continues_) {
      next();
    }
  }
  /// Reads on from the start of a later line.
  void skip_to(std::string_view rest) { at_ = rest.data(); }

  /// Without quotes or padding. Empty cells at the end of the row are dropped.
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
  /// An empty cell at the end of the line if the row is too short.
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < cells_.size() ? cells_[column] : line_.substr(line_.size());
  }
  [[nodiscard]] std::string_view line() const { return line_; }
  /// Whether the next row is another piece of this one.
  [[nodiscard]] bool continues() const { return continues_; }
  /// The text that has not been read yet.
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

 private:
  enum class Role : std::uint8_t { content, padding, separator, line_end };

  [[nodiscard]] Role role(char c) const { return roles_[static_cast<unsigned char>(c)]; }
  [[nodiscard]] bool at_comment() const;
  [[nodiscard]] const char* closing_quote(const char* opening) const;
  [[nodiscard]] bool content_follows(const char* at) const;
  void split_line();

  Source source_;
  const char* at_;
  const char* end_;
  Dialect dialect_;
  bool merges_;
  bool continues_ = false;
  std::array<Role, 256> roles_{};
  std::string_view line_;
  std::vector<std::string_view> cells_;
};

/// #N/A, #DIV/0!, #NAME? and their like, in any language.
bool is_spreadsheet_error(std::string_view cell);

}  // namespace samebits::io
