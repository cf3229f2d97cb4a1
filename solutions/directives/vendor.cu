// The peer: the same loops as Thrust algorithms. Thrust has no blocks and so no shared memory, and
// several copies of the histogram spread the atomics out instead.
// compiler: nvcc
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <warpcamp/error.hpp>

#include "directives.hpp"

constexpr int lanes = 32;
constexpr int copies = 256;

__device__ float offset(float a, float b, float side) {
  return b - a - side * rintf((b - a) / side);
}

// `lanes` neighbouring items share the partners of one atom, so that their loads are coalesced.
struct CountPairs {
  const float* x;
  const float* y;
  const float* z;
  const float* boxes;
  int atoms;
  float bin_width;
  unsigned long long* partial;

  __device__ void operator()(size_t item) const {
    const int i = static_cast<int>(item / lanes);
    const int frame = i / atoms;
    const float3 own = {x[i], y[i], z[i]};
    const float3 box = {boxes[3 * frame], boxes[3 * frame + 1], boxes[3 * frame + 2]};
    unsigned long long* counts = partial + i % copies * lab::bins;
    for (int j = i + 1 + static_cast<int>(item % lanes); j < (frame + 1) * atoms; j += lanes) {
      const float dx = offset(own.x, x[j], box.x);
      const float dy = offset(own.y, y[j], box.y);
      const float dz = offset(own.z, z[j], box.z);
      const int bin = static_cast<int>(sqrtf(dx * dx + dy * dy + dz * dz) / bin_width);
      if (bin < lab::bins) atomicAdd(&counts[bin], 2);
    }
  }
};

// Leaves the total in the first copy.
struct AddCopies {
  unsigned long long* partial;
  int used;

  __device__ void operator()(size_t bin) const {
    unsigned long long total = 0;
    for (int copy = 0; copy < used; ++copy) total += partial[copy * lab::bins + bin];
    partial[bin] = total;
  }
};

void lab::directives(const float* x, const float* y, const float* z, const float* boxes, int frames,
                     int atoms, float bin_width, unsigned long long* counts, Gpu& gpu) {
  const auto upload = [&](const float* host, size_t count) {
    auto* device = gpu.scratch<float>(count);
    warpcamp::check(
        cudaMemcpyAsync(device, host, count * sizeof(float), cudaMemcpyHostToDevice, gpu.stream));
    return device;
  };
  const int size = frames * atoms;
  const int used = size < copies ? size : copies;
  auto* partial = gpu.scratch<unsigned long long>(used * bins);
  warpcamp::check(cudaMemsetAsync(partial, 0, used * bins * sizeof *partial, gpu.stream));

  const auto policy = thrust::cuda::par_nosync.on(gpu.stream);
  const thrust::counting_iterator<size_t> from_zero(0);
  thrust::for_each_n(policy, from_zero, static_cast<size_t>(size) * lanes,
                     CountPairs{upload(x, size), upload(y, size), upload(z, size),
                                upload(boxes, 3 * frames), atoms, bin_width, partial});
  thrust::for_each_n(policy, from_zero, bins, AddCopies{partial, used});
  warpcamp::check(
      cudaMemcpyAsync(counts, partial, bins * sizeof *counts, cudaMemcpyDeviceToHost, gpu.stream));
  warpcamp::check(cudaStreamSynchronize(gpu.stream));
}
