// Share out steps along k, and not tiles, so that every multiprocessor has the same work whatever
// the shape.
// needs: sm_80
#include "sgemm.hpp"
#include "stream_k.cuh"

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  multiply_streaming({a, b, c, m, n, k}, gpu);
}
