warpcamp_add_simulated_program(counter_agreement SOURCE patterns.cu)
target_sources(counter_agreement PRIVATE agreement.cpp)
target_compile_features(counter_agreement PRIVATE cxx_std_20)
target_link_libraries(counter_agreement PRIVATE warpcamp_warnings)
add_test(NAME simulator.counters_agree_with_hardware
  COMMAND counter_agreement "${CMAKE_CURRENT_SOURCE_DIR}/recorded.txt")
