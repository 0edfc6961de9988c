# Configures only if CMake can already find a Kokkos that suits; scripts/build makes one when it cannot.
cmake_minimum_required(VERSION 3.22)
project(find_kokkos LANGUAGES CXX)
include(../../../cmake/Device.cmake)
