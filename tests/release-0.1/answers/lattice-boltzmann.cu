#include <warpcamp/lab/d2q9.hpp>
#include <warpcamp/lab/gpu.hpp>

#include "lattice-boltzmann.hpp"

using namespace d2q9;

constexpr int block_size = 256;

// Moves a cell's populations towards the equilibrium that has their density and velocity.
__device__ void collide(float (&f)[directions], float omega) {
  float density = 0;
  float ux = 0;
  float uy = 0;
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    density += f[q];
    ux += dx(q) * f[q];
    uy += dy(q) * f[q];
  }
  ux /= density;
  uy /= density;
  const float at_right_angles = 1 - 1.5F * (ux * ux + uy * uy);
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    const float along = dx(q) * ux + dy(q) * uy;
    const float equilibrium = weight(q) * density * (at_right_angles + along * (3 + 4.5F * along));
    f[q] += omega * (equilibrium - f[q]);
  }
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
      const int from = (row - dy(q) + rows) % rows * cols + (col - dx(q) + cols) % cols;
      if (cells[from] == Cell::fluid) {
        f[q] = in[q * plane + from];
      } else {
        f[q] = in[opposite(q) * plane + here];
        if (cells[from] == Cell::moving) f[q] += 6 * weight(q) * dx(q) * flow.speed;
      }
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
