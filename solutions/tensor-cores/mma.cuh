// The instructions of compute capability 8.0 that feed the tensor cores and run them.
#pragma once

#include "tiles.cuh"

/// Starts to copy a chunk without passing it through registers. Zeros follow the first `bytes`.
__device__ inline void copy_chunk_async(__half* to, const __half* from, int bytes) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to)),
               "l"(__cvta_generic_to_global(from)), "r"(bytes)
               : "memory");
}

/// Makes a group of the copies that this thread has started since its last commit.
__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits for all but this thread's latest `pending` groups. Other threads' copies need a barrier.
template <int pending>
__device__ void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");
}

/// The block starts to fill a panel, with zeros for whatever lies outside the matrix.
template <int block_size, int rows>
__device__ void copy_panel_async(Panel<rows>& panel, const Matrix<const __half>& matrix,
                                 int first_row, int first_col) {
  constexpr int chunks_per_row = panel_cols / chunk_cols;
  const int col = threadIdx.x % chunks_per_row * chunk_cols;
  const int top = threadIdx.x / chunks_per_row;
  constexpr int rows_per_pass = block_size / chunks_per_row;
  static_assert(rows_per_pass % 8 == 0, "a thread's rows must all be swizzled alike");
  // Few panels lie on an edge, and its tests cost more instructions than the copies.
  if (first_row + rows <= matrix.rows && first_col + panel_cols <= matrix.cols) {
    const __half* from = matrix.at(first_row + top, first_col + col);
#pragma unroll
    for (int pass = 0; pass < rows; pass += rows_per_pass) {
      copy_chunk_async(panel.chunk(top, col) + pass * panel_cols, from + pass * matrix.pitch,
                       chunk_cols * sizeof(__half));
    }
    return;
  }
  const int values = max(0, min(matrix.cols - first_col - col, chunk_cols));
  for (int row = top; row < rows; row += rows_per_pass) {
    const bool inside = values > 0 && first_row + row < matrix.rows;
    copy_chunk_async(panel.chunk(row, col),
                     inside ? matrix.at(first_row + row, first_col + col) : matrix.data,
                     inside ? values * sizeof(__half) : 0);
  }
}

/// The warp loads four matrices of 8 x 8. Each lane gives the address of one row of one of them.
__device__ inline Fragment load_quarters(const __half* row) {
  Fragment loaded;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(loaded.at[0]), "=r"(loaded.at[1]), "=r"(loaded.at[2]), "=r"(loaded.at[3])
               : "r"(shared_address(row))
               : "memory");
  return loaded;
}

/// 16 x 16 values: upper left, lower left, upper right and lower right quarter.
template <int rows>
__device__ Fragment load_fragment(Panel<rows>& panel, int first_row, int first_col) {
  const int lane = threadIdx.x % warp_size;
  return load_quarters(panel.chunk(first_row + lane % 16, first_col + lane / 16 * 8));
}

/// The same values, for a right-hand factor. They are asked for in another order, which puts the
/// two quarters of each mma in neighbouring registers. Otherwise they would have to be moved there.
template <int rows>
__device__ Fragment load_right_fragment(Panel<rows>& panel, int first_row, int first_col) {
  const int lane = threadIdx.x % warp_size;
  const Fragment loaded = load_quarters(
      panel.chunk(first_row + lane / 16 * 8 + lane % 8, first_col + lane / 8 % 2 * 8));
  return {loaded.at[0], loaded.at[2], loaded.at[1], loaded.at[3]};
}

/// The same for the transpose of those 16 x 16 values.
template <int rows>
__device__ Fragment load_transposed(Panel<rows>& panel, int first_row, int first_col) {
  const int lane = threadIdx.x % warp_size;
  Fragment loaded;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(loaded.at[0]), "=r"(loaded.at[2]), "=r"(loaded.at[1]), "=r"(loaded.at[3])
               : "r"(shared_address(panel.chunk(first_row + lane % 16, first_col + lane / 16 * 8)))
               : "memory");
  return loaded;
}

/// Adds a times the transpose of b to 16 columns of the sums. One mma makes 8 of them.
template <int cols>
__device__ void multiply_add(Sums<cols>& sums, int first_col, Fragment a, Fragment b) {
#pragma unroll
  for (int side = 0; side < 2; ++side) {
    auto& sum = sums.at[first_col / 8 + side];
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b.at[side]),
          "r"(b.at[side + 2]));
  }
}

/// The warp rounds its sums and stores them in pairs, which may reach into a row's padding.
template <int cols>
__device__ void store_sums(const Sums<cols>& sums, const Matrix<__half>& matrix, int first_row,
                           int first_col) {
#pragma unroll
  for (int group = 0; group < sums.groups; ++group) {
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
      const int row = first_row + sums.row_of(i);
      const int col = first_col + sums.col_of(group, i);
      if (row >= matrix.rows || col >= matrix.cols) continue;
      *reinterpret_cast<__half2*>(matrix.at(row, col)) =
          __floats2half2_rn(sums.at[group][i], sums.at[group][i + 1]);
    }
  }
}
