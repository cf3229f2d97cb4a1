#include <warpcamp/lab/nccl.hpp>

#include "multiply.cuh"
#include "tensor-parallel.hpp"

using warpcamp::check;

constexpr int block_size = 256;

// Both take a row of blocks for each token.
__global__ void activate_kernel(float* hidden, const float* bias, int units) {
  const int unit = blockIdx.x * blockDim.x + threadIdx.x;
  if (unit >= units) return;
  float& value = hidden[blockIdx.y * units + unit];
  const float v = value + bias[unit];
  value = v * (1 + erff(v * 0.70710678f)) / 2;
}

__global__ void add_bias_kernel(float* y, const float* bias, int width) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col < width) y[blockIdx.y * width + col] += bias[col];
}

dim3 grid_for(int tokens, int cols) { return dim3((cols + block_size - 1) / block_size, tokens); }

void lab::tensor_parallel(const float* x, const float* up, const float* up_bias, const float* down,
                          const float* down_bias, float* y, Layer layer, Gpu& gpu) {
  ncclComm_t comm = communicator();
  int rank = 0;
  check(ncclCommUserRank(comm, &rank));
  const int tokens = layer.tokens;
  const int width = layer.width;
  const int units = layer.units_of(rank);
  auto* hidden = gpu.scratch<float>(static_cast<size_t>(tokens) * units);

  // By columns: each of this rank's units is complete, so GELU needs nothing from the others.
  multiply({x, tokens, width}, Matrix{up, units, width}.transposed(), hidden, gpu.stream);
  activate_kernel<<<grid_for(tokens, units), block_size, 0, gpu.stream>>>(hidden, up_bias, units);
  warpcamp::check_launch();

  // By rows: every element of y gets a part of its sum.
  multiply({hidden, tokens, units}, {down, units, width}, y, gpu.stream);
  const size_t count = static_cast<size_t>(tokens) * width;
  check(ncclAllReduce(y, y, count, ncclFloat, ncclSum, comm, gpu.stream));
  add_bias_kernel<<<grid_for(tokens, width), block_size, 0, gpu.stream>>>(y, down_bias, width);
  warpcamp::check_launch();
}
