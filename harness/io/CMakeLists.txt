# The readers and writers of <samebits/files.hpp>.
samebits_library(samebits_io
  SOURCES bit_strings.cpp cell_kind.cpp layout.cpp matrix_market.cpp npy.cpp number.cpp readers.cpp rows.cpp sheet.cpp
          source.cpp writers.cpp
  LINK samebits_core fmt::fmt FastFloat::fast_float)
