# A project that checks its own kernels with an installed samebits. See docs/your-kernel.md.
cmake_minimum_required(VERSION 3.22)
project(samebits_examples LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
find_package(samebits REQUIRED)
find_package(GTest REQUIRED)
enable_testing()

samebits_add_worker(differences differences.cpp)
set(run run --worker $<TARGET_FILE:differences> --kernel differences --threads 4)

# The race shows whenever a thread starts before its left neighbour ends, so one busy core is enough. The first
# failure ends the run.
add_test(NAME the_race_is_caught
         COMMAND samebits::samebits ${run} --variant racy --runs 1000000 --fail-fast --report racy.json)
set_tests_properties(the_race_is_caught PROPERTIES PASS_REGULAR_EXPRESSION "racy on [^ ]+ (wrong|flaky)")
add_test(NAME the_fix_passes COMMAND samebits::samebits ${run} --variant fixed --runs 200 --report fixed.json)

samebits_add_gtest(norm_test norm_test.cpp)
add_test(NAME norm_test COMMAND norm_test)

# Threads that spin while they wait crawl on a busy machine.
set_tests_properties(the_race_is_caught the_fix_passes norm_test PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
