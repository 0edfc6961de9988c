# Unit tests (GoogleTest), one folder for each part, and the tests that go through the real programs (pytest).
add_subdirectory(core)
add_subdirectory(io)
add_subdirectory(machine)
add_subdirectory(report)
add_subdirectory(supervisor)
if(NOT SAMEBITS_WORKER)
  return()
endif()
add_subdirectory(worker)
add_subdirectory(simple)
add_subdirectory(kernels)
add_subdirectory(faults)

# The system's interpreter comes first, since it is the one that sees the distribution's pytest and jsonschema.
find_program(SAMEBITS_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS cli_tests)
  cmake_path(GET file STEM name)
  add_test(NAME cli.${name} COMMAND ${SAMEBITS_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  # pytest ends with 5 when a whole file is skipped, as the one that needs a browser may be.
  set_tests_properties(cli.${name} PROPERTIES TIMEOUT 600 LABELS cli SKIP_RETURN_CODE 5
                       ENVIRONMENT "SAMEBITS_BUILD=${PROJECT_BINARY_DIR};${SAMEBITS_TEST_ENVIRONMENT}")
endforeach()
