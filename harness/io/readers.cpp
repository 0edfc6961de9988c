// The public readers. A file's format is told by its first bytes, so a wrong extension does no harm.
#include <fmt/format.h>

#include <filesystem>

#include <samebits/error.hpp>
#include <samebits/files.hpp>

#include "core/file.hpp"
#include "io/formats.hpp"
#include "io/number.hpp"
#include "io/rows.hpp"

namespace samebits {
namespace io {
namespace {

/// Without its banner, the sizes and indices of a Matrix Market file would be taken for data.
Source as_sheet(const Source& text) {
  if (is_word(std::filesystem::path(text.name).extension().string(), ".mtx")) {
    text.fail_at(text.bytes,
                 "a .mtx file must start with a banner such as "
                 "%%MatrixMarket matrix coordinate pattern general");
  }
  return text;
}

}  // namespace

void check_matrix_shape(const Source& source, std::uint64_t rows, std::uint64_t columns) {
  if (rows != columns) {
    source.fail(fmt::format("the matrix is not square: it has {} {} and {} {}", rows, rows == 1 ? "row" : "rows",
                            columns, columns == 1 ? "column" : "columns"));
  }
  if (rows == 0) {
    source.fail("the matrix is empty");
  }
  if (rows > max_matrix_rows) {
    source.fail(fmt::format("the matrix is {0} by {0}, and the limit is {1} by {1}", rows, max_matrix_rows));
  }
}

std::uint64_t column_length(const Source& source, std::uint64_t rows, std::uint64_t columns, std::size_t count) {
  if (columns == count) {
    return rows;
  }
  if (count != 1 || rows != 1) {
    source.fail(fmt::format("expected {}, but the array is {} by {}",
                            count == 1 ? "one column or one row" : "two columns", rows, columns));
  }
  return columns;
}

BitRows zero_matrix(std::uint64_t size) {
  BitRows matrix{size, size, {}};
  matrix.words.resize(size * matrix.words_per_row());
  return matrix;
}

template <class T>
Columns<T> parse_columns(const Source& source, std::size_t count) {
  if (source.bytes.starts_with(npy_magic)) {
    return parse_npy_columns<T>(source, count);
  }
  const Source text = as_text(source);
  return is_matrix_market(text) ? parse_market_columns<T>(text, count) : parse_sheet_columns<T>(as_sheet(text), count);
}

template Columns<float> parse_columns(const Source&, std::size_t);
template Columns<double> parse_columns(const Source&, std::size_t);
template Columns<std::uint64_t> parse_columns(const Source&, std::size_t);

BitRows parse_matrix(const Source& source) {
  if (source.bytes.starts_with(npy_magic)) {
    return parse_npy_matrix(source);
  }
  const Source text = as_text(source);
  return is_matrix_market(text) ? parse_market_matrix(text) : parse_sheet_matrix(as_sheet(text));
}

}  // namespace io

template <class T>
std::vector<T> read_numbers(const Params& params, std::string_view key) {
  const ParamValue& value = params.value(key);
  std::vector<T> numbers;
  try {
    if (!value.is_list) {
      return std::move(io::parse_columns<T>({value.text, read_file(value.text, io::max_file_bytes)}, 1)[0]);
    }
    for (const std::string& item : value.items) {
      numbers.push_back(io::parse_number<T>(trim(item), io::DecimalMark::presumed_point));
    }
    return numbers;
  } catch (const InputError& error) {
    throw InputError(
        value.is_list ? fmt::format("item {} of '{}': {}", numbers.size() + 1, key, error.what()) : error.what(),
        std::string(key));
  }
}

template std::vector<float> read_numbers(const Params&, std::string_view);
template std::vector<double> read_numbers(const Params&, std::string_view);
template std::vector<std::uint64_t> read_numbers(const Params&, std::string_view);

template <class T>
std::pair<std::vector<T>, std::vector<T>> read_table(const std::string& path) {
  io::Columns<T> columns = io::parse_columns<T>({path, read_file(path, io::max_file_bytes)}, 2);
  return {std::move(columns[0]), std::move(columns[1])};
}

template std::pair<std::vector<float>, std::vector<float>> read_table(const std::string&);
template std::pair<std::vector<double>, std::vector<double>> read_table(const std::string&);

BitRows read_matrix(const std::string& path) { return io::parse_matrix({path, read_file(path, io::max_file_bytes)}); }

std::pair<BitRows, BitRows> read_states(const std::string& path) {
  return io::parse_states({path, read_file(path, io::max_file_bytes)});
}

}  // namespace samebits
