samebits_library(samebits_overlap
  SOURCES overlap.cpp
  DEVICE_SOURCES variants.cpp
  LINK samebits_bool_power samebits_core fmt::fmt)
