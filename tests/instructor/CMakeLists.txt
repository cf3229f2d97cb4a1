add_library(instructor_samples STATIC samples.cpp)
target_compile_options(instructor_samples PRIVATE -O0)
target_link_libraries(instructor_samples PUBLIC warpcamp_test_support)

warpcamp_add_tests(instructor_tests PREFIX instructor LIBRARIES instructor_samples
  SOURCES bench_text_test.cpp compare_test.cpp handout_test.cpp report_test.cpp)
warpcamp_add_tests(instructor_slow_tests PREFIX instructor LIBRARIES instructor_samples SLOW
  SOURCES browser_test.cpp handout_build_test.cpp)
# The handout is built as this copy was, so that it needs no network and can share its cache.
target_compile_definitions(instructor_slow_tests PRIVATE
  "WARPCAMP_TEST_LIBRARY_PREFIX=\"${WARPCAMP_LIBRARY_PREFIX}\""
  "WARPCAMP_TEST_LAUNCHER=\"${CMAKE_CXX_COMPILER_LAUNCHER}\""
  "WARPCAMP_TEST_STRICT=\"${CMAKE_COMPILE_WARNING_AS_ERROR}\"")
