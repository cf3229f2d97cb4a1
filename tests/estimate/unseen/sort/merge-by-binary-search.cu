// Bottom-up merge sort: in each pass every key finds its place by a binary search of the other run.
#include "sort.hpp"

__global__ void merge(const unsigned* from, unsigned* to, size_t n, size_t width) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  size_t start = i / (2 * width) * (2 * width);
  size_t middle = min(start + width, n), end = min(start + 2 * width, n);
  bool is_left = i < middle;
  unsigned key = from[i];
  size_t lo = is_left ? middle : start, hi = is_left ? end : middle;
  while (lo < hi) {
    size_t mid = (lo + hi) / 2;
    if (is_left ? from[mid] < key : from[mid] <= key)
      lo = mid + 1;
    else
      hi = mid;
  }
  to[i + lo - middle] = key;
}

void lab::sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  unsigned* from = out;
  unsigned* to = gpu.scratch<unsigned>(n);
  cudaMemcpyAsync(out, in, n * sizeof(unsigned), cudaMemcpyDeviceToDevice, gpu.stream);
  for (size_t width = 1; width < n; width *= 2) {
    merge<<<(n + 255) / 256, 256, 0, gpu.stream>>>(from, to, n, width);
    unsigned* old = from;
    from = to;
    to = old;
  }
  if (from != out)
    cudaMemcpyAsync(out, from, n * sizeof(unsigned), cudaMemcpyDeviceToDevice, gpu.stream);
}
