#include "lattice-boltzmann.hpp"

using namespace d2q9;

constexpr int block_size = 256;

// Moves a cell's populations towards the equilibrium that has their density and velocity.
__device__ void collide(float (&f)[directions], float omega) {
  // TODO, second: sum the density and the momentum, find the velocity, and move each f[q] the share
  // omega of the way to its equilibrium. About 15 lines.
}

__global__ void step_kernel(const float* in, float* out, const Cell* cells, int rows, int cols,
                            Flow flow) {
  const int row = blockIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  const int plane = rows * cols;
  const int here = row * cols + col;

  // Once the loops are unrolled, every q is a constant and f lives in registers.
  float f[directions] = {};
  if (cells[here] == Cell::fluid) {
#pragma unroll
    for (int q = 0; q < directions; ++q) {
      // TODO, first: nothing moves yet. Fetch f[q] from the neighbour that it comes from, or let it
      // bounce back if that neighbour is solid. About 7 lines.
      f[q] = in[q * plane + here];
    }
    collide(f, flow.omega);
  }
#pragma unroll
  for (int q = 0; q < directions; ++q) out[q * plane + here] = f[q];
}

void lab::lattice_boltzmann(const float* start, float* end, const Cell* cells, int rows, int cols,
                            Flow flow, int steps, Gpu& gpu) {
  const dim3 grid((cols + block_size - 1) / block_size, rows);
  float* spare = steps > 1 ? gpu.scratch<float>(directions * rows * cols) : nullptr;
  const float* in = start;
  // The two arrays take turns, counted from the last step so that it writes `end`.
  for (int left = steps; left > 0; --left) {
    float* out = left % 2 == 1 ? end : spare;
    step_kernel<<<grid, block_size, 0, gpu.stream>>>(in, out, cells, rows, cols, flow);
    in = out;
  }
}
