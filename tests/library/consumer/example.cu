#include <cstdio>
#include <vector>
#include <warpcamp/warpcamp.cuh>

__global__ void scale(float* x, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}

int main() try {
  const size_t n = 1 << 26;
  warpcamp::Buffer<float> x(std::vector<float>(n, 1.5f));
  const auto launch = [&](cudaStream_t stream) { scale<<<n / 256, 256, 0, stream>>>(x.data(), n); };

  launch(nullptr);
  warpcamp::check_launch();
  if (!warpcamp::compare(x.to_host(), std::vector<float>(n, 3.0f))) return 1;

  const double rate = warpcamp::measure(launch).per_second(2.0 * x.bytes());
  std::printf("%.0f GB/s, %.0f%% of a copy\n", rate / 1e9, 100 * rate / warpcamp::copy_ceiling());
} catch (const warpcamp::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 3;
}
