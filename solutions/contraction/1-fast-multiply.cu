// Multiply with the top rung of sgemm's ladder. All else is as in the solution.
// needs: sm_80
#include "../sgemm/stream_k.cuh"
#include "contraction.hpp"

constexpr int block_size = 256;
constexpr int rank = 4;

// A number for each of a tensor's indices. A tensor with fewer begins with extents of 1.
struct Indices {
  int of[rank];
};

// A thread for each output, so that the stores are coalesced whatever the loads are.
__global__ void permute_kernel(const float* in, float* out, int size, Indices out_extents,
                               Indices in_strides) {
  const int index = blockIdx.x * block_size + threadIdx.x;
  if (index >= size) return;
  int rest = index;
  int source = 0;
  for (int i = rank - 1; i >= 0; --i) {
    source += rest % out_extents.of[i] * in_strides.of[i];
    rest /= out_extents.of[i];
  }
  out[index] = in[source];
}

// A copy of `in` whose index number i is in's index number order.of[i].
const float* permute(const float* in, Indices extents, Indices order, Gpu& gpu) {
  Indices strides{};
  int size = 1;
  for (int i = rank - 1; i >= 0; --i) {
    strides.of[i] = size;
    size *= extents.of[i];
  }
  Indices out_extents{};
  Indices in_strides{};
  for (int i = 0; i < rank; ++i) {
    out_extents.of[i] = extents.of[order.of[i]];
    in_strides.of[i] = strides.of[order.of[i]];
  }
  float* out = gpu.scratch<float>(size);
  const int blocks = (size + block_size - 1) / block_size;
  permute_kernel<<<blocks, block_size, 0, gpu.stream>>>(in, out, size, out_extents, in_strides);
  return out;
}

// Each array is named for the order of its indices.
void lab::contraction(const float* left, const float* state, const float* op, const float* right,
                      float* out, Extents extents, Gpu& gpu) {
  const auto [nx, ns, nb, nw] = extents;  // a is as long as x, t as s, y as b, and v as w
  const int size = nx * ns * nb * nw;

  float* xwsb = gpu.scratch<float>(size);
  multiply_streaming({left, state, xwsb, nx * nw, ns * nb, nx}, gpu);

  const float* xbws = permute(xwsb, {nx, nw, ns, nb}, {0, 3, 1, 2}, gpu);
  const float* wstv = permute(op, {nw, nw, ns, ns}, {0, 3, 2, 1}, gpu);
  float* xbtv = gpu.scratch<float>(size);
  multiply_streaming({xbws, wstv, xbtv, nx * nb, ns * nw, nw * ns}, gpu);

  const float* xtvb = permute(xbtv, {nx, nb, ns, nw}, {0, 2, 3, 1}, gpu);
  const float* vby = permute(right, {1, nb, nw, nb}, {0, 2, 3, 1}, gpu);
  multiply_streaming({xtvb, vby, out, nx * ns, nb, nw * nb}, gpu);
}
