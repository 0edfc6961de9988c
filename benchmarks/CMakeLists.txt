# samebits-bench: our variants beside their peers. Each file in rows/ and peers/ is one part, which defines
# `void samebits::bench::add_NAME(Suite&)`. A part is left out if one of the libraries that it needs is missing.
set(parts)
set(sources)
set(device_sources rows/trivial.cpp)
set(libraries)

# samebits_bench_part(FILE [DEVICE] [NEEDS target...]); DEVICE if the file must see Kokkos.
macro(samebits_bench_part file)
  cmake_parse_arguments(part "DEVICE" "" "NEEDS" ${ARGN})
  set(found TRUE)
  foreach(library IN LISTS part_NEEDS)
    if(NOT TARGET ${library})
      set(found FALSE)
    endif()
  endforeach()
  if(found)
    get_filename_component(name ${file} NAME_WE)
    list(APPEND parts add_${name})
    list(APPEND libraries ${part_NEEDS})
    if(part_DEVICE)
      list(APPEND device_sources ${file})
    else()
      list(APPEND sources ${file})
    endif()
  endif()
endmacro()

samebits_bench_part(rows/bool_power_rows.cpp NEEDS samebits_bool_power)
samebits_bench_part(rows/checking_rows.cpp NEEDS samebits_dot samebits_primes)
samebits_bench_part(rows/dot_rows.cpp NEEDS samebits_dot)
samebits_bench_part(rows/hamming_rows.cpp NEEDS samebits_hamming)
samebits_bench_part(rows/primes_rows.cpp NEEDS samebits_primes)
samebits_bench_part(rows/reading_rows.cpp)
samebits_bench_part(peers/copy_back_loop.cpp)
samebits_bench_part(peers/memory_copy.cpp NEEDS OpenMP::OpenMP_CXX)
samebits_bench_part(peers/cublas_dot.cpp NEEDS CUDA::cublas)
samebits_bench_part(peers/cublas_product.cpp DEVICE NEEDS CUDA::cublas)
samebits_bench_part(peers/primesieve_count.cpp NEEDS samebits_primes PkgConfig::primesieve)
# A GPU build must start on a machine that lacks the CPU peers.
if(SAMEBITS_BACKEND STREQUAL "openmp")
  samebits_bench_part(peers/m4ri_product.cpp NEEDS PkgConfig::m4ri)
  samebits_bench_part(peers/memory_read.cpp NEEDS OpenMP::OpenMP_CXX)
  samebits_bench_part(peers/openblas_dot.cpp NEEDS PkgConfig::openblas)
endif()

list(JOIN parts "(Suite& suite);\nvoid " declarations)
list(JOIN parts ", " functions)
configure_file(parts.hpp.in parts.hpp @ONLY)

samebits_executable(samebits-bench
  SOURCES jobs.cpp main.cpp ${sources}
  DEVICE_SOURCES ${device_sources}
  LINK samebits_machine samebits_worker benchmark::benchmark ${libraries})
target_include_directories(samebits-bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
