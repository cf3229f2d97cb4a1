warpcamp_add_tests(engine_tests PREFIX engine LIBRARIES warpcamp_test_support
  SOURCES control_test.cpp course_test.cpp layers_test.cpp library_search_test.cpp
          mutants_test.cpp names_test.cpp parts_test.cpp verdict_test.cpp)
