# Finds the libraries that host code uses. scripts/lib/packages.sh names their Debian packages.
include(${CMAKE_CURRENT_LIST_DIR}/LinkedLibraries.cmake)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(Boost CONFIG REQUIRED)

if(SAMEBITS_WORKER)
  pkg_check_modules(gmp REQUIRED IMPORTED_TARGET gmp)
  pkg_check_modules(gmpxx REQUIRED IMPORTED_TARGET gmpxx)
  pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)
  pkg_check_modules(primesieve REQUIRED IMPORTED_TARGET primesieve)
endif()

if(SAMEBITS_TESTS)
  find_package(GTest CONFIG REQUIRED)
endif()

if(SAMEBITS_BENCHMARKS)
  find_package(benchmark REQUIRED)
  pkg_check_modules(openblas IMPORTED_TARGET openblas)
  pkg_check_modules(m4ri IMPORTED_TARGET m4ri)
endif()
