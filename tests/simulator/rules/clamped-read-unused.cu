// Spare threads read a clamped index and drop the value, so no order changes the result.
#include <cstdio>

__global__ void halve(float* cells, int count) {
  const int at = threadIdx.x;
  const float old = cells[min(at, count - 1)];
  if (at < count) cells[at] = old / 2;
}

int main() {
  float host[5] = {2, 4, 6, 8, 10}, *cells;
  cudaMalloc(&cells, sizeof host);
  cudaMemcpy(cells, host, sizeof host, cudaMemcpyHostToDevice);
  halve<<<1, 32>>>(cells, 5);
  cudaMemcpy(host, cells, sizeof host, cudaMemcpyDeviceToHost);
  std::printf("%g\n", host[4]);
  cudaFree(cells);
}
