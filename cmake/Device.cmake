# Finds Kokkos and sets up the compiler for its backend. The installed package uses this file too.
#
# The project's compiler stays an ordinary host compiler, and links every program. Only the targets given to
# samebits_compile_for_device go through nvcc or hipcc. Kokkos's own targets would put those compilers' options on
# every file and on the link line, so on a GPU only their headers and libraries are taken.
#
# Sets SAMEBITS_BACKEND (openmp, cuda or hip), SAMEBITS_ARCHITECTURE, SAMEBITS_DEVICE_COMPILER_NAME and
# SAMEBITS_DEVICE_FLAGS, and defines the target samebits::kokkos, which holds what a program must link.

set(Kokkos_LAUNCH_COMPILER OFF)
set(CMAKE_CXX_EXTENSIONS OFF) # Kokkos would force this, with a warning
find_package(Kokkos REQUIRED)
find_package(KokkosKernels REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
if(Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "samebits needs Kokkos 3.4 or newer; ${Kokkos_DIR} holds ${Kokkos_VERSION}.")
endif()

# Appends the library files behind ITEM to the list named RESULT, each after those that use it.
function(samebits_library_files result item)
  string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
  if(item MATCHES "^(CUDA::(cudart|cuda_driver)|Kokkos::CUDA|hip::device)$")
    return()
  endif()
  set(files ${${result}})
  set(file ${item})
  set(dependencies "")
  if(TARGET ${item})
    get_property(type TARGET ${item} PROPERTY TYPE)
    get_property(dependencies TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
    set(file $<TARGET_LINKER_FILE:${item}>)
    if(type STREQUAL "INTERFACE_LIBRARY")
      set(file "")
    endif()
  endif()
  list(REMOVE_ITEM files "${file}")
  list(APPEND files ${file})
  foreach(dependency IN LISTS dependencies)
    samebits_library_files(files "${dependency}")
  endforeach()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Sets SAMEBITS_ARCHITECTURE to the one that Kokkos was built for, which device code must match.
function(samebits_read_architecture pattern)
  get_property(options TARGET Kokkos::kokkoscore PROPERTY INTERFACE_COMPILE_OPTIONS)
  if(NOT options MATCHES "${pattern}")
    message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} names no GPU architecture. Build it with a Kokkos_ARCH option.")
  endif()
  set(SAMEBITS_ARCHITECTURE ${CMAKE_MATCH_0} PARENT_SCOPE)
endfunction()

if(Kokkos_OPTIONS MATCHES "RELOCATABLE_DEVICE_CODE")
  message(FATAL_ERROR "samebits needs a Kokkos built without relocatable device code; ${Kokkos_DIR} has it.")
endif()

if("CUDA" IN_LIST Kokkos_DEVICES)
  set(SAMEBITS_BACKEND cuda)
  find_package(CUDAToolkit 12 REQUIRED)
  samebits_read_architecture("sm_[0-9]+")
  if(SAMEBITS_ARCHITECTURE STREQUAL "sm_90")
    set(SAMEBITS_ARCHITECTURE sm_90a) # the same chips, with Hopper's warp-group tensor instructions
  endif()
  string(REPLACE sm_ compute_ samebits_ptx ${SAMEBITS_ARCHITECTURE})
  set(SAMEBITS_DEVICE_COMPILER_NAME "nvcc ${CUDAToolkit_VERSION}")
  # The PTX beside the machine code is what the driver compiles under --jit.
  set(SAMEBITS_DEVICE_FLAGS -x cu --extended-lambda --expt-relaxed-constexpr
      -gencode=arch=${samebits_ptx},code=${SAMEBITS_ARCHITECTURE} -gencode=arch=${samebits_ptx},code=${samebits_ptx})
  set(samebits_device_compiler ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CXX_COMPILER}
      -forward-unknown-to-host-compiler)
  # The static runtime loads the driver when first called, so a worker without a driver starts and can say so.
  set(samebits_runtime samebits_cuda_driver)
  if(NOT TARGET samebits_cuda_driver)
    add_library(samebits_cuda_driver STATIC ${CMAKE_CURRENT_LIST_DIR}/cuda_driver.cpp)
    target_link_libraries(samebits_cuda_driver PRIVATE CUDA::cudart_static)
  endif()
elseif("HIP" IN_LIST Kokkos_DEVICES)
  set(SAMEBITS_BACKEND hip)
  find_program(SAMEBITS_HIPCC hipcc HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES bin REQUIRED)
  find_library(SAMEBITS_HIP_RUNTIME amdhip64 HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES lib REQUIRED)
  samebits_read_architecture("gfx[0-9a-f]+")
  execute_process(COMMAND ${SAMEBITS_HIPCC} --offload-arch=${SAMEBITS_ARCHITECTURE} --version
                  OUTPUT_VARIABLE samebits_hip_version ERROR_QUIET)
  string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" samebits_hip_version "${samebits_hip_version}")
  set(SAMEBITS_DEVICE_COMPILER_NAME "hipcc ${samebits_hip_version}")
  set(SAMEBITS_DEVICE_FLAGS -x hip -fno-gpu-rdc -fPIE --offload-arch=${SAMEBITS_ARCHITECTURE})
  set(samebits_device_compiler ${SAMEBITS_HIPCC})
  set(samebits_runtime ${SAMEBITS_HIP_RUNTIME})
elseif("OPENMP" IN_LIST Kokkos_DEVICES)
  set(SAMEBITS_BACKEND openmp)
  set(SAMEBITS_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR})
  set(SAMEBITS_DEVICE_COMPILER_NAME "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  set(SAMEBITS_DEVICE_FLAGS "")
else()
  message(FATAL_ERROR "samebits needs a Kokkos with OpenMP, CUDA or HIP; ${Kokkos_DIR} has only ${Kokkos_DEVICES}. "
                      "Name another with -DKokkos_ROOT, or let scripts/build make one.")
endif()
if("OPENMP" IN_LIST Kokkos_DEVICES)
  list(APPEND SAMEBITS_DEVICE_FLAGS -fopenmp)
endif()

# scripts/build sets these, so that a Kokkos made for something else is never taken in silence.
if(NOT SAMEBITS_BACKEND MATCHES "^${SAMEBITS_WANTED_BACKEND}"
   OR NOT SAMEBITS_ARCHITECTURE MATCHES "^${SAMEBITS_WANTED_ARCHITECTURE}")
  message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} is for ${SAMEBITS_BACKEND} ${SAMEBITS_ARCHITECTURE}, "
                      "not for ${SAMEBITS_WANTED_BACKEND} ${SAMEBITS_WANTED_ARCHITECTURE}.")
endif()

if(NOT TARGET samebits::kokkos)
  add_library(samebits::kokkos INTERFACE IMPORTED)
  if(SAMEBITS_BACKEND STREQUAL "openmp")
    target_link_libraries(samebits::kokkos INTERFACE $<LINK_ONLY:Kokkos::kokkoskernels>)
  else()
    set(samebits_files "")
    samebits_library_files(samebits_files Kokkos::kokkoskernels)
    target_link_libraries(samebits::kokkos INTERFACE ${samebits_files} $<LINK_ONLY:${samebits_runtime}>
                                                     $<LINK_ONLY:OpenMP::OpenMP_CXX>)
  endif()
endif()

# Compiles every source of TARGET as device code: with Kokkos, and through nvcc or hipcc on those backends.
function(samebits_compile_for_device target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  if(SAMEBITS_BACKEND STREQUAL "openmp")
    target_link_libraries(${target} PRIVATE Kokkos::kokkoskernels)
    return()
  endif()
  target_include_directories(${target} SYSTEM PRIVATE
                             $<TARGET_PROPERTY:Kokkos::kokkoskernels,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:Kokkos::kokkoskernels,INTERFACE_COMPILE_DEFINITIONS>)
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
               ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/device-compiler.sh ${SAMEBITS_BACKEND}
               ${CMAKE_CXX_COMPILER_LAUNCHER} ${samebits_device_compiler} ${SAMEBITS_DEVICE_FLAGS} --)
endfunction()
