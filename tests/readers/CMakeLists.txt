warpcamp_add_tests(reader_tests PREFIX readers SLOW
  SOURCES dcd_test.cpp input_test.cpp matrix_market_test.cpp pairs_test.cpp sparse_test.cpp
  LIBRARIES warpcamp_test_support)
set(folders "${PROJECT_SOURCE_DIR}/labs/hpc/rdf" "${PROJECT_SOURCE_DIR}/labs/hpc/spmv")
target_include_directories(reader_tests PRIVATE ${folders})
