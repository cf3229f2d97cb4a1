#pragma once

#include <cuda_runtime_api.h>

#include <catch2/catch_test_macros.hpp>

inline void need_gpu() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) SKIP("There is no GPU.");
}
