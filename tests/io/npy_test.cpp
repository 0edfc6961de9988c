// NumPy files, built byte by byte from the format's specification.
#include <algorithm>
#include <array>
#include <bit>
#include <initializer_list>

#include "io/support.hpp"

namespace samebits::io::test {
namespace {

template <class T>
std::string bytes_of(std::initializer_list<T> values, std::endian order = std::endian::little) {
  std::string data;
  for (const T value : values) {
    auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (order != std::endian::native) {
      std::reverse(bytes.begin(), bytes.end());
    }
    data.append(bytes.data(), bytes.size());
  }
  return data;
}

TEST(Npy, ReadsEveryTypeInEitherByteOrder) {
  for (const auto order : {std::endian::little, std::endian::big}) {
    const std::string mark = order == std::endian::big ? ">" : "<";
    expect_all_read_as(vector_of<double>, std::vector{-2.0, 100.0},
                       {npy_file("|i1", "2,", bytes_of<std::int8_t>({-2, 100})),
                        npy_file(mark + "i2", "2L,", bytes_of<std::int16_t>({-2, 100}, order)),
                        npy_file(mark + "i4", "2, 1", bytes_of<std::int32_t>({-2, 100}, order)),
                        npy_file(mark + "i8", "1, 2", bytes_of<std::int64_t>({-2, 100}, order)),
                        npy_file(mark + "f2", "2,", bytes_of<std::uint16_t>({0xc000, 0x5640}, order)),
                        npy_file(mark + "f4", "2,", bytes_of<float>({-2, 100}, order)),
                        npy_file(mark + "f8", "2,", bytes_of<double>({-2, 100}, order))});
    EXPECT_EQ(vector_of<std::uint64_t>(npy_file(mark + "u8", "", bytes_of<std::uint64_t>({~1ULL}, order)))[0], ~1ULL);
  }
  EXPECT_TRUE(vector_of(npy_file("<f8", "0,", "")).empty());
}

TEST(Npy, RoundsAnIntegerToFloatOnce) {
  const std::uint64_t above_midpoint = (1ULL << 60U) + (1ULL << 36U) + 1;
  EXPECT_EQ(vector_of<float>(npy_file("<u8", "1,", bytes_of({above_midpoint})))[0], 0x1.000002p60F);
}

TEST(Npy, FollowsCAndFortranOrder) {
  const std::string data = bytes_of<float>({-0.0F, 1e-45F, 0, 4});
  EXPECT_EQ(matrix_of(npy_file("<f4", "2, 2", data)), (Strings{"01", "01"}));
  EXPECT_EQ(matrix_of(npy_file("<f4", "2, 2", data, true)), (Strings{"00", "11"}));
  EXPECT_EQ(matrix_of(npy_file("<c8", "1, 1", data.substr(8))), Strings{"1"});
  const std::string counting = bytes_of<std::uint8_t>({1, 2, 3, 4, 5, 6});
  EXPECT_EQ(table_of(npy_file("|u1", "3, 2", counting)), (Columns<double>{{1, 3, 5}, {2, 4, 6}}));
  EXPECT_EQ(table_of(npy_file("|u1", "3, 2", counting, true)), (Columns<double>{{1, 2, 3}, {4, 5, 6}}));
}

TEST(Npy, RefusesBadFilesWithTheCause) {
  expect_refusals(vector_of<std::uint64_t>, {
                                                {npy_file("<u8", "1000000000000,", "12345678"), "cut short"},
                                                {npy_file("<u8", "4294967296, 4294967296", ""), "cut short"},
                                                {npy_file("|u1", "1,", "12"), "more than one array"},
                                                {npy_file("|O", "1,", "12345678"), "dtype '|O' is not supported"},
                                                {npy_file("|u1", "1, 1, 1", "1"), "3 dimensions"},
                                                {npy_file("|u1", "2, 2", "1234"), "is 2 by 2"},
                                                {npy_file("<c8", "1,", "12345678"), "complex"},
                                                {npy_file("|i1", "2,", "\x01\xff"), "element 1 is -1"},
                                                {npy_file("<f8", "1,", bytes_of({2.5})), "not a whole number"},
                                                {npy_file("<f8", "1,", bytes_of({0x1p53})), "lost digits"},
                                            });
  expect_refusals(vector_of<float>, {{npy_file("<f8", "1,", bytes_of({1e300})), "too large for f32"}});
  expect_refusals(matrix_of, {{npy_file("|b1", "1, 2", "11"), "not square"}});
}

TEST(Npy, IsRefusedWhereverItIsCut) {
  const std::string whole = npy_file("<f4", "2,", bytes_of<float>({1, 2}));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    expect_refusals(vector_of<float>, {{whole.substr(0, size), "file: "}});
  }
}

}  // namespace
}  // namespace samebits::io::test
