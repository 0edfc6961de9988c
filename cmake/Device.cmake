# Finds Kokkos.
find_package(Kokkos 3.4 REQUIRED)
find_package(KokkosKernels REQUIRED)
set(SAMEBITS_BACKEND openmp)
set(SAMEBITS_DEVICE_COMPILER_NAME "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
set(SAMEBITS_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
set(SAMEBITS_DEVICE_FLAGS -O3 -fopenmp)

add_library(samebits::kokkos INTERFACE IMPORTED)
target_link_libraries(samebits::kokkos INTERFACE $<LINK_ONLY:Kokkos::kokkoskernels>)

function(samebits_compile_for_device target)
  target_link_libraries(${target} PRIVATE Kokkos::kokkoskernels)
  target_compile_options(${target} PRIVATE -O3 ${ARGN})
endfunction()
