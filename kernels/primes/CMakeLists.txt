# The kernels `primes` and `prime_count`.
samebits_library(samebits_primes
  SOURCES plans.cpp primes.cpp reference.cpp sieve_inputs.cpp
  DEVICE_SOURCES variants.cpp
  LINK samebits_core samebits_io fmt::fmt PkgConfig::primesieve PkgConfig::gmpxx PkgConfig::gmp)
