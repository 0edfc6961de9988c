samebits_executable(samebits
  SOURCES arguments.cpp cases.cpp compare_command.cpp finish.cpp list_command.cpp main.cpp options.cpp
          replay_command.cpp run_command.cpp selftest_command.cpp show_command.cpp
  LINK samebits_supervisor samebits_io CLI11::CLI11)
