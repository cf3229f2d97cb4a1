// Load first, and ask afterwards. The solution looks at a neighbour's kind before it knows which
// population to load, so each thread makes its trips to memory one after another. Nearly every
// neighbour is fluid: load all nine as if they were, and mend the few that are not.
#include "lattice-boltzmann.hpp"
#include "lattice.cuh"

using namespace d2q9;

constexpr int block_size = 256;

__global__ void step_kernel(const float* in, float* out, const Cell* cells, int rows, int cols,
                            Flow flow) {
  const int row = blockIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  const int plane = rows * cols;
  const int here = row * cols + col;

  float f[directions];
  Cell source[directions];
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    const int from = wrap(row - dy(q), rows) * cols + wrap(col - dx(q), cols);
    f[q] = in[q * plane + from];
    source[q] = cells[from];
  }

#pragma unroll
  for (int q = 0; q < directions; ++q) {
    if (source[q] != Cell::fluid) f[q] = in[opposite(q) * plane + here];
    if (source[q] == Cell::moving) f[q] += 6 * weight(q) * dx(q) * flow.speed;
  }
  collide(f, flow.omega);

  // A solid cell has collided too, with meaningless values.
  const bool is_fluid = source[at_rest] == Cell::fluid;
#pragma unroll
  for (int q = 0; q < directions; ++q) out[q * plane + here] = is_fluid ? f[q] : 0;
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
