warpcamp_add_tests(multi_gpu_tests SLOW PREFIX "multi-gpu"
  SOURCES ranks_test.cpp scaling_test.cpp
  LIBRARIES warpcamp_checker warpcamp_test_support)

if(WARPCAMP_SIMULATOR)
  foreach(program nccl_scenarios nvshmem_scenarios)
    warpcamp_add_simulated_program(${program} SOURCE ${program}.cu
      OPTIONS "-I${PROJECT_SOURCE_DIR}/include/warpcamp/simulated" -Xptxas=--compile-only)
    add_dependencies(multi_gpu_tests ${program})
  endforeach()
  target_sources(multi_gpu_tests PRIVATE libraries_test.cpp)
  target_compile_definitions(multi_gpu_tests PRIVATE "PROGRAM_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}\"")
endif()
