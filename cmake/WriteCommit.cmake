# Run at every build: writes the commit of the checkout SOURCE to the header OUTPUT, which changes only if it differs.
cmake_minimum_required(VERSION 3.22)
set(commit "")
# Without a .git of its own, an unpacked archive would take the commit of whatever repository it lies in.
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#pragma once\ninline constexpr const char* git_commit = \"@commit@\";\n" @ONLY)
