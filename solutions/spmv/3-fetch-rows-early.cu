// Fetch each thread's row before the barrier. The tile's rows and then their starts are two trips
// to memory, which now overlap the two for the columns and then x.
#include "long_rows.cuh"
#include "tiles.cuh"

// More is in flight than 32 registers hold, so the compiler is told not to aim for many blocks.
__global__ void __launch_bounds__(block_size, 1)
    multiply_kernel(lab::Csr a, const int* first_rows, const double* x, double* y) {
  __shared__ double products[tile_size];
  const int start = blockIdx.x * tile_size;
  const int size = min(tile_size, a.nonzeros - start);
  const int first_row = first_rows[blockIdx.x];
  const int last_row = first_rows[blockIdx.x + 1];

  const Entries entries(a, start, size);
  Range range = range_of(a, first_row + threadIdx.x, last_row);
  entries.multiply(x, products);
  __syncthreads();

  // A warp goes round again as long as its first lane has a row.
  const int lane = threadIdx.x % warp_size;
  for (int row = first_row + threadIdx.x; row - lane <= last_row; row += block_size) {
    const int begin = max(range.begin - start, 0);
    const int end = min(range.end - start, size);
    const bool is_long = end - begin > warp_size;
    double sum = 0;
    if (!is_long) {
      for (int k = begin; k < end; ++k) sum += products[k];
    }
    sum_as_warp(products, begin, end, is_long, sum);
    deliver(sum, y, row, first_row, last_row);
    range = range_of(a, row + block_size, last_row);
  }
}

void lab::spmv(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
               const double* values, const double* x, double* y, int iterations, double* u,
               Gpu& gpu) {
  spmv_in_tiles(multiply_kernel, {rows, cols, nonzeros, row_starts, columns, values}, x, y,
                iterations, u, gpu);
}
