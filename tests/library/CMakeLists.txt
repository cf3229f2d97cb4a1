add_library(library_test_objects OBJECT host_test.cpp owners_test.cpp)
target_link_libraries(library_test_objects PRIVATE Catch2::Catch2 warpcamp_headers)
target_compile_options(library_test_objects PRIVATE -O0)

# Two files that both hold the library's kernels, to show that they link into one program.
warpcamp_add_tests(library_tests PREFIX library
  SOURCES timer_test.cpp timed_work.cu second_unit.cu
  LIBRARIES library_test_objects CUDA::cudart ${CMAKE_DL_LIBS})
set_target_properties(library_tests PROPERTIES UNITY_BUILD OFF CUDA_ARCHITECTURES 75-virtual)

# The simulator is a CUDA runtime too, so the owners are tested where there is no GPU.
if(WARPCAMP_SIMULATOR)
  warpcamp_add_tests(library_tests_simulated PREFIX "library on the simulator"
    SOURCES $<TARGET_OBJECTS:library_test_objects> LIBRARIES warpcamp_simulator)
endif()

set(script "${CMAKE_CURRENT_SOURCE_DIR}/headers.sh")
add_test(NAME "library: each header compiles alone and in two files"
         COMMAND "${script}" "${PROJECT_SOURCE_DIR}/include" "${CUDAToolkit_NVCC_EXECUTABLE}" "${CMAKE_CXX_COMPILER}")
set_tests_properties("library: each header compiles alone and in two files" PROPERTIES LABELS slow)

# Unless it is named, CMake prefers the runtime of another toolkit that lies in a system folder.
cmake_path(GET CUDAToolkit_NVCC_EXECUTABLE PARENT_PATH nvcc_folder)
cmake_path(GET nvcc_folder PARENT_PATH toolkit)
foreach(way find_package add_subdirectory FetchContent)
  add_test(NAME "library: ${way} gives the target"
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package.sh" ${way} "${PROJECT_SOURCE_DIR}" "${CMAKE_COMMAND}"
                   "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CUDA_HOST_COMPILER=${CMAKE_CXX_COMPILER}"
                   "-DCMAKE_CUDA_COMPILER=${CUDAToolkit_NVCC_EXECUTABLE}" "-DCUDAToolkit_ROOT=${toolkit}"
                   "-G${CMAKE_GENERATOR}")
  set_tests_properties("library: ${way} gives the target" PROPERTIES LABELS slow)
endforeach()
