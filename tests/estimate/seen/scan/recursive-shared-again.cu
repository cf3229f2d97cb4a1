// Scans each block in shared memory, scans the totals by recursion, and adds them back.
#include "scan.hpp"

#define BLOCK 512

__global__ void scan_blocks(const unsigned* in, unsigned* out, unsigned* totals, size_t n) {
  __shared__ unsigned data[BLOCK];
  int t = threadIdx.x;
  size_t i = (size_t)blockIdx.x * BLOCK + t;
  data[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int d = 1; d < BLOCK; d *= 2) {
    unsigned left = t >= d ? data[t - d] : 0;
    __syncthreads();
    data[t] += left;
    __syncthreads();
  }
  if (i < n) out[i] = data[t];
  if (t == BLOCK - 1) totals[blockIdx.x] = data[t];
}

__global__ void add_offsets(unsigned* out, const unsigned* offsets, size_t n) {
  size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += offsets[blockIdx.x - 1];
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  size_t blocks = (n + BLOCK - 1) / BLOCK;
  unsigned* totals = gpu.scratch<unsigned>(blocks);
  scan_blocks<<<blocks, BLOCK, 0, gpu.stream>>>(in, out, totals, n);
  if (blocks == 1) return;
  unsigned* offsets = gpu.scratch<unsigned>(blocks);
  scan(totals, offsets, blocks, gpu);
  add_offsets<<<blocks, BLOCK, 0, gpu.stream>>>(out, offsets, n);
}
