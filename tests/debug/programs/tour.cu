// A right program with one of each thing that a debugger shows. Tests find its lines by their text.
#include <cuda_fp16.h>

struct Scale {
  float factor;
  int extra[2];
};

__constant__ float weights[3] = {1, 2, 4};

__device__ float scaled(float value, const Scale& scale) {
  const float result = value * scale.factor;
  return result;
}

__device__ __forceinline__ int doubled(int number) {
  const int twice = 2 * number;
  return twice;
}

__global__ void tour(const float* x, float* y, int n, Scale scale, __half bias) {
  __shared__ float tile[2][32];
  extern __shared__ int counts[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float parts[3];
  float sum = 0;
  for (int j = 0; j < 3; ++j) {
    parts[j] = scaled(x[i + j], scale);
    sum += parts[j] * weights[j];
  }
  int side = 0;
  if (i % 2 == 0) {
    side = doubled(i);
  } else {
    side = -i;
  }
  tile[threadIdx.x / 32][threadIdx.x % 32] = sum;
  if (threadIdx.x == 0) counts[0] = 0;
  __syncthreads();
  atomicAdd(&counts[0], 1);
  for (int k = 0; k < 2; ++k) side += k;
  if (i < n) y[i] = tile[1 - threadIdx.x / 32][threadIdx.x % 32] + side + float(bias);
}

int main() {
  float numbers[130];
  for (int i = 0; i < 130; ++i) numbers[i] = i;
  float* x = nullptr;
  float* y = nullptr;
  cudaMalloc(&x, sizeof numbers);
  cudaMallocManaged(&y, 128 * sizeof(float));
  cudaMemcpy(x, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  y[127] = 7;
  tour<<<2, 64, 2 * sizeof(int)>>>(x, y, 100, {0.5F, {8, 9}}, __half(1.5F));
  cudaDeviceSynchronize();
  cudaFree(x);
  cudaFree(y);
}
