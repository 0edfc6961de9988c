# The built-in kernels, and the worker program that holds them.
add_subdirectory(dot)
add_subdirectory(primes)
add_subdirectory(bool_power)
add_subdirectory(hamming)
add_subdirectory(overlap)
add_subdirectory(mix)
add_subdirectory(probes)

samebits_executable(samebits-worker
  SOURCES main.cpp
  LINK samebits_worker samebits_bool_power samebits_dot samebits_hamming samebits_mix samebits_overlap
       samebits_primes samebits_probes)
