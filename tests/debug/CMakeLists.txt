if(WARPCAMP_SIMULATOR)
  warpcamp_add_tests(debug_tests PREFIX debugger LIBRARIES warpcamp_test_support
                     SOURCES findings_test.cpp stepping_test.cpp)
  target_compile_definitions(debug_tests PRIVATE "PROGRAMS=\"${CMAKE_CURRENT_SOURCE_DIR}/programs\"")
  add_dependencies(debug_tests warpcamp_simulator warpcamp_worker_sim lab_saxpy lab_reduce)
endif()
