// Right, but the whole array crosses memory once for every doubling of the distance.
// expect on sim: misses little-traffic
// expect on gpu: pass
#include "scan.hpp"

__global__ void add_earlier(const unsigned* from, unsigned* to, size_t n, size_t distance) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  unsigned* spare = gpu.scratch<unsigned>(n);
  const unsigned* from = in;
  for (size_t distance = 1; from != out || distance < n; distance *= 2) {
    unsigned* to = from == out ? spare : out;
    add_earlier<<<(n + 255) / 256, 256, 0, gpu.stream>>>(from, to, n, distance);
    from = to;
  }
}
