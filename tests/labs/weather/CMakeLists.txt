# The program that the weather lesson gives to a profiler.
if(WARPCAMP_SIMULATOR)
  set(lab "${PROJECT_SOURCE_DIR}/labs/hpc/weather")
  warpcamp_add_simulated_program(forecast SOURCE "${lab}/solution.cu"
                                 OPTIONS "-I${PROJECT_SOURCE_DIR}/include")
  target_sources(forecast PRIVATE "${lab}/forecast.cpp")
  target_link_libraries(forecast PRIVATE warpcamp_headers)
  add_test(NAME "labs: forecast runs" COMMAND forecast 20 3)
  add_test(NAME "labs: forecast refuses a bad size" COMMAND forecast 20x 3)
  set_tests_properties("labs: forecast runs" PROPERTIES LABELS slow
    PASS_REGULAR_EXPRESSION "20 x 10 cells, 10 s of weather.*peak wind 0\\.[0-9]+ m/s")
  set_tests_properties("labs: forecast refuses a bad size" PROPERTIES LABELS slow
    PASS_REGULAR_EXPRESSION "^usage: ")
endif()
