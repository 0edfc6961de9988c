# One test program for all kernels. NAME_test.cpp is host code; NAME_device_test.cpp sees Kokkos.
file(GLOB host_tests CONFIGURE_DEPENDS *_test.cpp)
file(GLOB device_tests CONFIGURE_DEPENDS *_device_test.cpp)
list(FILTER host_tests EXCLUDE REGEX "_device_test\\.cpp$")

set(libraries)
foreach(part IN ITEMS dot primes bool_power hamming mix overlap probes worker)
  if(TARGET samebits_${part})
    list(APPEND libraries samebits_${part})
  endif()
endforeach()

samebits_unit_test(kernels_test SOURCES ${host_tests} DEVICE_SOURCES ${device_tests} LINK ${libraries})
