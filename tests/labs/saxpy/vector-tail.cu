// Wide loads leave out the last n % 4 elements.
// expect: unwritten-output "not a multiple of 4"
#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float4* x, float4* y, size_t vectors) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= vectors) return;
  const float4 u = x[i];
  const float4 v = y[i];
  y[i] = {a * u.x + v.x, a * u.y + v.y, a * u.z + v.z, a * u.w + v.w};
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  saxpy_kernel<<<n / 1024 + 1, 256, 0, gpu.stream>>>(a, reinterpret_cast<const float4*>(x),
                                                     reinterpret_cast<float4*>(y), n / 4);
}
