samebits_library(samebits_hamming
  SOURCES cpu_loop.cpp hamming.cpp
  DEVICE_SOURCES variants.cpp
  LINK samebits_core samebits_io fmt::fmt)
