# Copies the built-in suites to where the program looks for them: ../share/samebits/cases, seen from its own folder.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} cases/*)
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/share/samebits/cases)
foreach(suite IN LISTS suites)
  configure_file(${suite} share/samebits/${suite} COPYONLY)
endforeach()
