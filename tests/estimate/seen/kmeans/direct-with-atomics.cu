// A thread for each point reads it anew for each centre, and sums by global atomics.
#include <cfloat>

#include "kmeans.hpp"

__global__ void assign(const float* points, const float* centres, int* labels, double* inertia,
                       float* sums, int* counts, int n, int dims, int k) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float best = FLT_MAX;
  int label = 0;
  for (int c = 0; c < k; c++) {
    float distance = 0;
    for (int d = 0; d < dims; d++) {
      float diff = points[i * dims + d] - centres[c * dims + d];
      distance += diff * diff;
    }
    if (distance < best) {
      best = distance;
      label = c;
    }
  }
  labels[i] = label;
  atomicAdd(inertia, (double)best);
  atomicAdd(&counts[label], 1);
  for (int d = 0; d < dims; d++) atomicAdd(&sums[label * dims + d], points[i * dims + d]);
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
    assign<<<(n + 255) / 256, 256, 0, gpu.stream>>>(points, centres, labels, inertia + t, sums,
                                                    counts, n, dims, k);
    update<<<k, dims, 0, gpu.stream>>>(centres, sums, counts);
  }
}
