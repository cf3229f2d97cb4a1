// ldmatrix and mma, of compute capability 8.0, which feed the tensor cores and run them. All 32
// lanes of a warp make each call together.
#pragma once

#include <warpcamp/steps/fragments.cuh>

/// The warp loads four matrices of 8 x 8. Lane l gives the address, in shared memory and on a
/// multiple of 16 bytes, of row l % 8 of matrix l / 8.
__device__ inline Fragment load_quarters(const __half* row) {
  Fragment loaded;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(loaded.at[0]), "=r"(loaded.at[1]), "=r"(loaded.at[2]), "=r"(loaded.at[3])
               : "r"(shared_address(row))
               : "memory");
  return loaded;
}

/// The same, but each of the four arrives transposed. They keep their order.
__device__ inline Fragment load_quarters_transposed(const __half* row) {
  Fragment loaded;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(loaded.at[0]), "=r"(loaded.at[1]), "=r"(loaded.at[2]), "=r"(loaded.at[3])
               : "r"(shared_address(row))
               : "memory");
  return loaded;
}

/// Adds a times the transpose of b to 16 columns of the sums. One mma makes 8 of them.
/// `first_col` is a multiple of 16, and must be known to the compiler: registers have no index.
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
