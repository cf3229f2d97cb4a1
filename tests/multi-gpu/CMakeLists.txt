warpcamp_add_tests(multi_gpu_tests SLOW PREFIX "multi-gpu"
  SOURCES ranks_test.cpp scaling_test.cpp
  LIBRARIES warpcamp_checker warpcamp_test_support)
