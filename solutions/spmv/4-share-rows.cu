// Where a tile has fewer rows than the block has threads, give each row several lanes. Before, the
// first warp summed such rows one after another, and the others had nothing to do.
#include "long_rows.cuh"
#include "tiles.cuh"

// Sums products[begin] up to products[end], for a range that each run of `lanes` lanes has for
// itself. The whole warp takes on a long range, so all 32 lanes must call this.
__device__ inline double sum_range(const double* products, int begin, int end, int lanes) {
  const int lane = threadIdx.x % warp_size;
  const int place = lane & (lanes - 1);
  const bool is_long = end - begin > warp_size * lanes;
  double sum = 0;
  if (!is_long) {
    for (int k = begin + place; k < end; k += lanes) sum += products[k];
  }
  for (int distance = lanes / 2; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(all_lanes, sum, distance);
  sum_as_warp(products, begin, end, is_long && place == 0, sum);
  return sum;
}

// More is in flight than 32 registers hold, so the compiler is told not to aim for many blocks.
__global__ void __launch_bounds__(block_size, 1)
    multiply_kernel(lab::Csr a, const int* first_rows, const double* x, double* y) {
  __shared__ double products[tile_size];
  const int start = blockIdx.x * tile_size;
  const int size = min(tile_size, a.nonzeros - start);
  const int first_row = first_rows[blockIdx.x];
  const int last_row = first_rows[blockIdx.x + 1];

  const Entries entries(a, start, size);
  // A row gets 2^lane_bits lanes: as many as leave enough for all rows, up to a warp.
  const int lane_bits = min(max(__clz(last_row - first_row) - __clz(block_size - 1), 0), 5);
  int row = first_row + (threadIdx.x >> lane_bits);
  Range range = range_of(a, row, last_row);
  entries.multiply(x, products);
  __syncthreads();

  // A warp goes round again as long as its first lane has a row. That takes more rows than
  // threads, and so one lane to a row.
  const int lane = threadIdx.x % warp_size;
  for (; row - (lane >> lane_bits) <= last_row; row += block_size) {
    const double sum = sum_range(products, max(range.begin - start, 0),
                                 min(range.end - start, size), 1 << lane_bits);
    if (lane % (1 << lane_bits) == 0) deliver(sum, y, row, first_row, last_row);
    range = range_of(a, row + block_size, last_row);
  }
}

void lab::spmv(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
               const double* values, const double* x, double* y, int iterations, double* u,
               Gpu& gpu) {
  spmv_in_tiles(multiply_kernel, {rows, cols, nonzeros, row_starts, columns, values}, x, y,
                iterations, u, gpu);
}
