warpcamp_add_tests(learning_tests PREFIX learning SLOW
  SOURCES networks_test.cpp LIBRARIES warpcamp_checker warpcamp_test_support)
if(ZLIB_FOUND)
  target_sources(learning_tests PRIVATE idx_test.cpp)
  target_link_libraries(learning_tests PRIVATE ZLIB::ZLIB)
else()
  target_sources(learning_tests PRIVATE no_zlib_test.cpp)
endif()
