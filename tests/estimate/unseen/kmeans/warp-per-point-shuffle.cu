// A warp for each point, with lanes over the coordinates and a shuffle sum for every centre.
#include "kmeans.hpp"

__global__ void assign(const float* points, const float* centres, int* labels, double* inertia,
                       float* sums, int* counts, int n, int dims, int k) {
  int i = blockIdx.x * 8 + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (i >= n) return;
  float p0 = lane < dims ? points[i * dims + lane] : 0;
  float p1 = lane + 32 < dims ? points[i * dims + lane + 32] : 0;
  float least = INFINITY;
  int best = 0;
  for (int c = 0; c < k; c++) {
    float a = lane < dims ? p0 - centres[c * dims + lane] : 0;
    float b = lane + 32 < dims ? p1 - centres[c * dims + lane + 32] : 0;
    float d = a * a + b * b;
    for (int o = 16; o > 0; o /= 2) d += __shfl_xor_sync(0xffffffff, d, o);
    if (d < least) {
      least = d;
      best = c;
    }
  }
  if (lane < dims) atomicAdd(&sums[best * dims + lane], p0);
  if (lane + 32 < dims) atomicAdd(&sums[best * dims + lane + 32], p1);
  if (lane == 0) {
    labels[i] = best;
    atomicAdd(&counts[best], 1);
    atomicAdd(inertia, (double)least);
  }
}

__global__ void update(float* centres, const float* sums, const int* counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (counts[blockIdx.x] > 0) centres[i] = sums[i] / counts[blockIdx.x];
}

void lab::kmeans(const float* points, float* centres, int* labels, double* inertia, int n, int dims,
                 int k, int iterations, Gpu& gpu) {
  float* sums = gpu.scratch<float>(k * dims);
  int* counts = gpu.scratch<int>(k);
  cudaMemsetAsync(inertia, 0, iterations * sizeof(double), gpu.stream);
  for (int t = 0; t < iterations; t++) {
    cudaMemsetAsync(sums, 0, k * dims * sizeof(float), gpu.stream);
    cudaMemsetAsync(counts, 0, k * sizeof(int), gpu.stream);
    assign<<<(n + 7) / 8, 256, 0, gpu.stream>>>(points, centres, labels, inertia + t, sums, counts,
                                                n, dims, k);
    update<<<k, dims, 0, gpu.stream>>>(centres, sums, counts);
  }
}
