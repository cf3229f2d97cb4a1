cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 75)
project(consumer LANGUAGES CXX CUDA)

if(WAY STREQUAL "find_package")
  find_package(warpcamp 0.1 REQUIRED)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory("${SOURCE}" warpcamp)
else()
  include(FetchContent)
  FetchContent_Declare(warpcamp GIT_REPOSITORY "file://${SOURCE}" GIT_TAG main)
  FetchContent_MakeAvailable(warpcamp)
endif()

add_executable(example example.cu)
target_link_libraries(example PRIVATE warpcamp::warpcamp)

add_executable(host_only host_only.cpp)
target_link_libraries(host_only PRIVATE warpcamp::warpcamp)
