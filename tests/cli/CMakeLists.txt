warpcamp_add_tests(cli_tests PREFIX "command line" LIBRARIES warpcamp_test_support
  SOURCES check_test.cpp usage_test.cpp)
warpcamp_add_tests(cli_slow_tests SLOW PREFIX "command line" LIBRARIES warpcamp_test_support
  SOURCES accidents_test.cpp cache_test.cpp compile_errors_test.cpp contract_test.cpp
          languages_test.cpp own_course_test.cpp programs_test.cpp rules_test.cpp run_test.cpp used_labs_test.cpp)

add_test(NAME "command line: a new lab verifies at once"
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/new_lab.sh" "${PROJECT_SOURCE_DIR}"
                 "-DWARPCAMP_LIBRARY_PREFIX=${WARPCAMP_LIBRARY_PREFIX}" "-DWARPCAMP_SIMULATOR=${WARPCAMP_SIMULATOR}"
                 "-DCMAKE_COMPILE_WARNING_AS_ERROR=${CMAKE_COMPILE_WARNING_AS_ERROR}"
                 "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}")
set_tests_properties("command line: a new lab verifies at once" PROPERTIES
  LABELS slow SKIP_RETURN_CODE 77 ${two_at_a_time} TIMEOUT 3600)
