// expect: wrong-memory-space
// line: y[i] += a * x[i]
#include "saxpy.hpp"

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& /*gpu*/) {
  for (size_t i = 0; i < n; ++i) y[i] += a * x[i];
}
