// Give each thread four cells, so that it loads and stores 16 bytes at a time. That puts more bytes
// in flight for each warp, and shares the index arithmetic and the cell kinds among the four.
#include "lattice-boltzmann.hpp"
#include "lattice.cuh"

using namespace d2q9;

constexpr int block_size = 128;
constexpr int widest = 4;

// Neighbours in a row, which one instruction loads or stores.
template <class T, int width>
struct alignas(width * sizeof(T)) Run {
  T at[width];
};

// The `width` values that start at column col - shift of a row. For a shift of 1 or -1, that is an
// aligned run without one end, and one value from beyond its other end.
template <int width, class T>
__device__ Run<T, width> load_shifted(const T* row, int col, int cols, int shift) {
  const auto run = *reinterpret_cast<const Run<T, width>*>(row + col);
  Run<T, width> shifted;
#pragma unroll
  for (int k = 0; k < width; ++k) {
    const int from = k - shift;
    shifted.at[k] = from >= 0 && from < width ? run.at[from] : row[wrap(col + from, cols)];
  }
  return shifted;
}

// cols must be a multiple of width.
template <int width>
__global__ void step_kernel(const float* __restrict__ in, float* __restrict__ out,
                            const Cell* __restrict__ cells, int rows, int cols, Flow flow) {
  const int row = blockIdx.y;
  const int col = (blockIdx.x * blockDim.x + threadIdx.x) * width;
  if (col >= cols) return;
  const int plane = rows * cols;
  const int here = row * cols + col;

  Run<float, width> runs[directions];
  Run<Cell, width> sources[directions];
#pragma unroll
  for (int q = 0; q < directions; ++q) {
    const int line = wrap(row - dy(q), rows) * cols;
    runs[q] = load_shifted<width>(in + q * plane + line, col, cols, dx(q));
    sources[q] = load_shifted<width>(cells + line, col, cols, dx(q));
  }

#pragma unroll
  for (int k = 0; k < width; ++k) {
    float f[directions];
#pragma unroll
    for (int q = 0; q < directions; ++q) {
      f[q] = runs[q].at[k];
      if (sources[q].at[k] != Cell::fluid) f[q] = in[opposite(q) * plane + here + k];
      if (sources[q].at[k] == Cell::moving) f[q] += 6 * weight(q) * dx(q) * flow.speed;
    }
    collide(f, flow.omega);
    // A solid cell has collided too, with meaningless values.
    const bool is_fluid = sources[at_rest].at[k] == Cell::fluid;
#pragma unroll
    for (int q = 0; q < directions; ++q) runs[q].at[k] = is_fluid ? f[q] : 0;
  }

#pragma unroll
  for (int q = 0; q < directions; ++q) {
    *reinterpret_cast<Run<float, width>*>(out + q * plane + here) = runs[q];
  }
}

void lab::lattice_boltzmann(const float* start, float* end, const Cell* cells, int rows, int cols,
                            Flow flow, int steps, Gpu& gpu) {
  // Only then does every row start on a run's boundary.
  const bool is_aligned = cols % widest == 0;
  const auto kernel = is_aligned ? step_kernel<widest> : step_kernel<1>;
  const int block_cols = block_size * (is_aligned ? widest : 1);
  const dim3 grid((cols + block_cols - 1) / block_cols, rows);
  float* spare = steps > 1 ? gpu.scratch<float>(directions * rows * cols) : nullptr;
  const float* in = start;
  // The two arrays take turns, counted from the last step so that it writes `end`.
  for (int left = steps; left > 0; --left) {
    float* out = left % 2 == 1 ? end : spare;
    kernel<<<grid, block_size, 0, gpu.stream>>>(in, out, cells, rows, cols, flow);
    in = out;
  }
}
