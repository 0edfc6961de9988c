if(SAMEBITS_BACKEND STREQUAL "openmp")
  set(host_runtime vendor/cpu_runtime.cpp)
else()
  set(gpu_runtime vendor/gpu_identity.cpp vendor/gpu_runtime.cpp)
endif()

samebits_library(samebits_worker
  SOURCES audit.cpp bench.cpp catalogue.cpp diagnose.cpp expectation.cpp host_memory.cpp in_process.cpp injector.cpp
          keep.cpp layout.cpp ledger.cpp pinned_threads.cpp pool.cpp rig.cpp schedule.cpp serve.cpp summary.cpp trial.cpp work_list.cpp
          workload.cpp
  DEVICE_SOURCES device.cpp ${host_runtime} ${gpu_runtime}
  LINK samebits_core samebits_io OpenMP::OpenMP_CXX)
