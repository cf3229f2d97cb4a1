warpcamp_add_tests(release_tests PREFIX "release 0.1" LIBRARIES warpcamp_test_support SLOW
  SOURCES opening_test.cpp)
