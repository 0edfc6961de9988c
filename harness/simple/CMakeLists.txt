# The library behind <samebits/samebits.hpp> and <samebits/gtest.hpp>.
samebits_library(samebits_simple SOURCES check.cpp recipe.cpp values.cpp
                 LINK samebits_worker samebits_io samebits_report)
