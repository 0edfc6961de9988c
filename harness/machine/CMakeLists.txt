# What the operating system, the launcher and the GPU driver say about this machine. No Kokkos and no vendor headers.
samebits_library(samebits_machine
                 SOURCES amdgpu.cpp cpu_placement.cpp cpus.cpp gpu_placement.cpp history.cpp host.cpp launcher.cpp
                         monitor.cpp nvml.cpp placement.cpp system_text.cpp
                 LINK samebits_core fmt::fmt PkgConfig::hwloc Threads::Threads ${CMAKE_DL_LIBS})
