// expect on sim: misses little-traffic
// expect on gpu: pass
// Every doubling step is a pass over the whole array, into fresh scratch.
#include "scan.hpp"
__global__ void step(const unsigned* x, unsigned* y, size_t d, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] + (i >= d ? x[i - d] : 0);
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const unsigned* from = in;
  for (size_t d = 1;; d *= 2) {
    bool last = 2 * d >= n;
    unsigned* to = last ? out : gpu.scratch<unsigned>(n);
    step<<<(n + 255) / 256, 256, 0, gpu.stream>>>(from, to, d, n);
    if (last) break;
    from = to;
  }
}
