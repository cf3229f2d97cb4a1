// Share out the nonzeros, not the rows. Every block then has the same work, and its loads are
// coalesced and need not wait for row_starts. Rows matter only afterwards, in shared memory.
#include "tiles.cuh"

__global__ void __launch_bounds__(block_size)
    multiply_kernel(lab::Csr a, const int* first_rows, const double* x, double* y) {
  __shared__ double products[tile_size];
  const int start = blockIdx.x * tile_size;
  const int size = min(tile_size, a.nonzeros - start);

  const Entries entries(a, start, size);
  entries.multiply(x, products);
  __syncthreads();

  const int first_row = first_rows[blockIdx.x];
  const int last_row = first_rows[blockIdx.x + 1];
  for (int row = first_row + threadIdx.x; row <= last_row; row += block_size) {
    const Range range = range_of(a, row, last_row);
    const int begin = max(range.begin - start, 0);
    const int end = min(range.end - start, size);
    double sum = 0;
    for (int k = begin; k < end; ++k) sum += products[k];
    deliver(sum, y, row, first_row, last_row);
  }
}

void lab::spmv(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
               const double* values, const double* x, double* y, int iterations, double* u,
               Gpu& gpu) {
  spmv_in_tiles(multiply_kernel, {rows, cols, nonzeros, row_starts, columns, values}, x, y,
                iterations, u, gpu);
}
