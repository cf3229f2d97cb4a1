cmake_minimum_required(VERSION 3.25)
project(warpcamp VERSION 0.2.0 DESCRIPTION "A CUDA bootcamp that checks your work" LANGUAGES CXX)

option(WARPCAMP_SUITE "Build the labs, tools and tests, not only the library" ${PROJECT_IS_TOP_LEVEL})
option(WARPCAMP_TESTS "Build the suite's tests" ON)
option(WARPCAMP_SIMULATOR "Build the PTX simulator" ON)

# Global, so that the project which added us can link what our target refers to.
find_package(CUDAToolkit 12.6 REQUIRED GLOBAL)
include(cmake/Library.cmake)

if(WARPCAMP_SUITE)
  # A handout has neither tests nor benchmarks.
  if(NOT EXISTS "${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt")
    set(WARPCAMP_TESTS OFF)
  endif()
  include(cmake/Suite.cmake)
  add_subdirectory(tools)
  add_subdirectory(labs)
  if(EXISTS "${PROJECT_SOURCE_DIR}/benchmarks/CMakeLists.txt")
    add_subdirectory(benchmarks)
  endif()
  include(cmake/Install.cmake)
  if(WARPCAMP_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
