# Powers of a boolean matrix.
samebits_library(samebits_bool_power
  SOURCES bool_power.cpp packed_cpu.cpp patterns.cpp plans.cpp reference.cpp
  DEVICE_SOURCES packed.cpp plain.cpp squaring.cpp tensor.cpp
  LINK samebits_core samebits_io fmt::fmt)
