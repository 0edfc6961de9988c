# The worker that tests/cli/test_faults.py drives.
samebits_executable(faults-worker SOURCES main.cpp DEVICE_SOURCES bugs.cpp
                    LINK samebits_worker samebits_bool_power samebits_dot samebits_primes samebits_probes)
target_include_directories(faults-worker PRIVATE ${PROJECT_SOURCE_DIR}/tests)
