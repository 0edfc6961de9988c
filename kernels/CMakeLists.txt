# The built-in kernels, and the worker program that holds them.
samebits_add_folders(dot primes bool_power hamming probes)

samebits_executable(samebits-worker
  SOURCES main.cpp
  LINK samebits_worker samebits_bool_power samebits_dot samebits_hamming samebits_primes samebits_probes)
