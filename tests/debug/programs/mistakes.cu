// Makes the mistake that its argument names.
#include <string_view>

__global__ void fill(int* out) { out[threadIdx.x] = 1; }

__global__ void count_for_ever(int* out) {
  for (int i = 0; i >= 0; i = (i + 1) % 1000003) out[threadIdx.x * 97 % 32] = i * threadIdx.x;
}

__global__ void share_one_place(int* out) {
  const int mine = threadIdx.x * 10;
  if (threadIdx.x == 3 || threadIdx.x == 9) out[5] = mine;
}

int main(int /*argc*/, char** argv) {
  const std::string_view mistake = argv[1];
  int* out = nullptr;
  cudaMalloc(&out, 32 * sizeof(int));
  if (mistake == "streams") {
    cudaStream_t other = nullptr;
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    fill<<<1, 32>>>(out);
    cudaMemsetAsync(out, 0, 32 * sizeof(int), other);
  }
  if (mistake == "endless") count_for_ever<<<1, 1>>>(out);
  if (mistake == "lanes") share_one_place<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  cudaFree(out);
}
