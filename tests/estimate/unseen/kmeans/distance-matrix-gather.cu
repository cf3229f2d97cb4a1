// Stores all n x k distances, searches each row, and has a block for each centre scan the labels.
#include "kmeans.hpp"

__global__ void distances(const float* points, const float* centres, float* dist, int n, int dims,
                          int k) {
  size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= (size_t)n * k) return;
  int i = id / k, c = id % k;
  float sum = 0;
  for (int d = 0; d < dims; d++) {
    float diff = points[i * dims + d] - centres[c * dims + d];
    sum += diff * diff;
  }
  dist[id] = sum;
}

__global__ void nearest(const float* dist, int* labels, double* inertia, int n, int k) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int best = 0;
  for (int c = 1; c < k; c++) {
    if (dist[i * k + c] < dist[i * k + best]) best = c;
  }
  labels[i] = best;
  atomicAdd(inertia, (double)dist[i * k + best]);
}

__global__ void move(const float* points, const int* labels, float* centres, int n, int dims) {
  double sum = 0;
  int count = 0;
  for (int i = 0; i < n; i++) {
    if (labels[i] == blockIdx.x) {
      sum += points[i * dims + threadIdx.x];
      count++;
    }
  }
  if (count > 0) centres[blockIdx.x * dims + threadIdx.x] = sum / count;
}

void lab::kmeans(const float* points, float* centres, int* labels, double* inertia, int n, int dims,
                 int k, int iterations, Gpu& gpu) {
  float* dist = gpu.scratch<float>((size_t)n * k);
  cudaMemsetAsync(inertia, 0, iterations * sizeof(double), gpu.stream);
  for (int t = 0; t < iterations; t++) {
    distances<<<((size_t)n * k + 255) / 256, 256, 0, gpu.stream>>>(points, centres, dist, n, dims,
                                                                   k);
    nearest<<<(n + 255) / 256, 256, 0, gpu.stream>>>(dist, labels, inertia + t, n, k);
    move<<<k, dims, 0, gpu.stream>>>(points, labels, centres, n, dims);
  }
}
