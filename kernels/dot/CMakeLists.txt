samebits_library(samebits_dot
  SOURCES bounds.cpp cpu_loops.cpp dot.cpp patterns.cpp plans.cpp reference.cpp
  DEVICE_SOURCES variants.cpp
  LINK samebits_core samebits_io fmt::fmt PkgConfig::mpfr PkgConfig::gmpxx PkgConfig::gmp)
# The CPU loops rely on the vectoriser.
target_compile_options(samebits_dot PRIVATE -O3)
