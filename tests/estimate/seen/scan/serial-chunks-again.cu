// Each thread scans 256 elements in turn, and a single thread scans the chunks' totals.
#include "scan.hpp"

constexpr size_t chunk = 256;

__global__ void scan_chunks(const unsigned* in, unsigned* out, unsigned* totals, size_t n) {
  size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (id * chunk >= n) return;
  unsigned sum = 0;
  for (size_t i = id * chunk; i < (id + 1) * chunk && i < n; i++) {
    sum += in[i];
    out[i] = sum;
  }
  totals[id] = sum;
}

__global__ void scan_totals(unsigned* totals, size_t chunks) {
  for (size_t i = 1; i < chunks; i++) totals[i] += totals[i - 1];
}

__global__ void add_totals(unsigned* out, const unsigned* totals, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= chunk && i < n) out[i] += totals[i / chunk - 1];
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  size_t chunks = (n + chunk - 1) / chunk;
  unsigned* totals = gpu.scratch<unsigned>(chunks);
  scan_chunks<<<(chunks + 255) / 256, 256, 0, gpu.stream>>>(in, out, totals, n);
  scan_totals<<<1, 1, 0, gpu.stream>>>(totals, chunks);
  add_totals<<<(n + 255) / 256, 256, 0, gpu.stream>>>(out, totals, n);
}
