set(hpc "${PROJECT_SOURCE_DIR}/labs/hpc")
warpcamp_add_tests(physics_tests PREFIX physics SLOW
  SOURCES jacobi_test.cpp weather_test.cpp nbody_test.cpp black_scholes_test.cpp)
target_include_directories(physics_tests PRIVATE
  "${hpc}/jacobi" "${hpc}/nbody" "${hpc}/black-scholes" "${hpc}/weather")
# These run whole simulations.
target_compile_options(physics_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O2>")

# The program that the weather lesson gives to a profiler.
if(WARPCAMP_SIMULATOR)
  warpcamp_add_simulated_program(forecast SOURCE "${hpc}/weather/solution.cu"
                                 OPTIONS "-I${PROJECT_SOURCE_DIR}/include")
  target_sources(forecast PRIVATE "${hpc}/weather/forecast.cpp")
  target_link_libraries(forecast PRIVATE warpcamp_headers)
  add_test(NAME "physics: forecast runs" COMMAND forecast 20 3)
  add_test(NAME "physics: forecast refuses a bad size" COMMAND forecast 20x 3)
  set_tests_properties("physics: forecast runs" PROPERTIES LABELS slow
    PASS_REGULAR_EXPRESSION "20 x 10 cells, 10 s of weather.*peak wind 0\\.[0-9]+ m/s")
  set_tests_properties("physics: forecast refuses a bad size" PROPERTIES LABELS slow
    PASS_REGULAR_EXPRESSION "^usage: ")
endif()
