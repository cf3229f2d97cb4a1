// A whole program to practise the tools on. It prints the right answer, and it has a bug.
#include <cstdio>

__global__ void differences(const int* values, int* steps, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) steps[i] = values[i + 1] - values[i];
}

int main() {
  constexpr int n = 100;
  int host[n];
  for (int i = 0; i < n; ++i) host[i] = i * i;

  int* values = nullptr;
  int* steps = nullptr;
  cudaMalloc(&values, sizeof host);
  cudaMalloc(&steps, sizeof host);
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
  differences<<<4, 32>>>(values, steps, n);
  cudaMemcpy(host, steps, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(values);
  cudaFree(steps);

  // If any call above has failed, this says so.
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
    std::printf("CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }
  std::printf("The squares rise by %d, %d, %d, %d...\n", host[0], host[1], host[2], host[3]);
}
