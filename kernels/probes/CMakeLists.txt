samebits_library(samebits_probes
  SOURCES arithmetic.cpp ballot.cpp copies.cpp division.cpp index.cpp probes.cpp team_sum.cpp
  DEVICE_SOURCES variants.cpp
  LINK samebits_core fmt::fmt PkgConfig::mpfr)
