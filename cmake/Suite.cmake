# Settings that the labs, tools and tests share.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# The first build is part of every student's first minutes, and -O3 buys nothing here.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Labs are compiled for the GPU at hand when they are checked. Only the timer's few kernels are
# built now, for every GPU, since a build may be made on one machine and used on another.
set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "GPUs that the timer and the tests are built for")
set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "")
set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}" CACHE FILEPATH "")
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
enable_language(CUDA)

# Where the command line looks for the programs that it starts.
set(WARPCAMP_LIBEXEC "${PROJECT_BINARY_DIR}/libexec")

include(cmake/Dependencies.cmake)
include(cmake/Warnings.cmake)
include(cmake/Lab.cmake)
include(cmake/SimulatedProgram.cmake)

# The headers without any runtime, for programs that must start without one, or bring their own.
add_library(warpcamp_headers INTERFACE)
target_include_directories(warpcamp_headers INTERFACE include)
target_include_directories(warpcamp_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(warpcamp_headers INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")
target_link_libraries(warpcamp_headers INTERFACE warpcamp_warnings)
