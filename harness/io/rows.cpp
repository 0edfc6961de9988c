// Cuts text into rows of cells without copying it.
#include "io/rows.hpp"

#include <algorithm>

namespace samebits::io {

bool is_spreadsheet_error(std::string_view cell) {
  const auto is_lower_case = [](char c) { return c >= 'a' && c <= 'z'; };
  return cell.starts_with('#') && std::ranges::none_of(cell, is_lower_case) &&
         (cell.ends_with('!') || cell.ends_with('?') || cell == "#N/A" || cell == "#NV");
}

Rows::Rows(const Source& source, std::string_view text, Dialect dialect)
    : source_(source),
      at_(text.data()),
      end_(text.data() + text.size()),
      dialect_(dialect),
      merges_(dialect.separators.find(' ') != std::string_view::npos) {
  roles_[' '] = roles_['\t'] = Role::padding;
  roles_['\n'] = roles_['\r'] = Role::line_end;
  for (const char c : dialect.separators) {
    roles_[static_cast<unsigned char>(c)] = Role::separator;
  }
}

bool Rows::next() {
  cells_.clear();
  while (cells_.empty() && at_ != end_) {
    if (role(*at_) == Role::line_end) {
      ++at_;
    } else if (!continues_ && (*at_ == ' ' || *at_ == dialect_.comment) && at_comment()) {
      at_ = std::find_if(at_, end_, [this](char c) { return role(c) == Role::line_end; });
    } else {
      split_line();
    }
  }
  return !cells_.empty();
}

bool Rows::at_comment() const {
  const char* first = at_;
  while (first != end_ && *first == ' ') {
    ++first;
  }
  if (first == end_ || *first != dialect_.comment) {
    return false;
  }
  // Rows that start with "#1" or "#N/A" are data, and skipping them would change the result unseen.
  const std::string_view text(first, end_);
  const std::string_view word = text.substr(0, text.find_first_of(" \t,;\r\n"));
  return dialect_.comment != '#' || !(is_spreadsheet_error(word) || (word.size() > 1 && is_digit(word[1])));
}

const char* Rows::closing_quote(const char* opening) const {
  for (const char* at = opening + 1; at != end_; ++at) {
    if (*at == '"') {
      if (at + 1 == end_ || at[1] != '"') {
        return at;
      }
      ++at;
    }
  }
  source_.fail_at({opening, 1}, "this quote is never closed; the file may be cut short");
}

bool Rows::content_follows(const char* at) const {
  while (at != end_ && (role(*at) == Role::padding || (merges_ && role(*at) == Role::separator))) {
    ++at;
  }
  return at != end_ && role(*at) == Role::content;
}

void Rows::split_line() {
  const char* at = at_;
  const char* const end = end_;
  continues_ = false;
  for (;; ++at) {
    while (at != end && role(*at) == Role::padding) {
      ++at;
    }
    const char* const first = at;
    const char* quote = nullptr;
    if (at != end && *at == '"') {
      at = quote = closing_quote(at);
    }
    while (at != end && role(*at) < Role::separator) {
      ++at;
    }
    const char* last = at;
    while (last != first && role(last[-1]) == Role::padding) {
      --last;
    }
    if (quote != nullptr && quote + 1 == last) {
      cells_.push_back(trim({first + 1, quote}));
    } else if (first != last || !merges_) {
      cells_.emplace_back(first, last);
    }
    if (at == end || role(*at) == Role::line_end) {
      break;
    }
    // Cutting only before content keeps empty cells and the line's end in the same piece as the cell before them.
    if (cells_.size() >= dialect_.most_cells && first != last && content_follows(at + 1)) {
      continues_ = true;
      ++at;
      break;
    }
  }
  line_ = {at_, at};
  at_ = at;
  // Data frames write a missing value in a single column as a bare pair of quotes, to tell it from an empty row.
  while (!cells_.empty() && cells_.back().empty() && line_ != "\"\"") {
    cells_.pop_back();
  }
}

}  // namespace samebits::io
