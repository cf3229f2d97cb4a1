// The Tensor Memory Accelerator of compute capability 9.0. One thread names a panel's place in a
// matrix, and the hardware does the addresses, the bounds and the swizzle.
#pragma once

#include <cuda.h>

#include <warpcamp/error.hpp>
#include <warpcamp/steps/barriers.cuh>
#include <warpcamp/steps/fragments.cuh>

// The function is the driver's. Asking the runtime for it saves linking against the driver.
inline auto find_map_encoder() {
  constexpr int cuda_12 = 12000;
  void* function = nullptr;
  warpcamp::check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, cuda_12,
                                                   cudaEnableDefault));
  if (function == nullptr) warpcamp::check(cudaErrorCallRequiresNewerDriver);
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

/// Describes `count` matrices, one after another, to be copied in panels of `panel_rows` rows.
/// Loads give zeros outside a matrix, and stores skip what lies there. A kernel takes the map as a
/// __grid_constant__ parameter, since TMA cannot read it from a thread's own copy.
template <class Half>
CUtensorMap make_map(const Matrix<Half>& matrix, unsigned panel_rows, int count = 1) {
  static const auto encode = find_map_encoder();
  const cuuint64_t row_bytes = matrix.pitch * sizeof(__half);
  const cuuint64_t sizes[] = {static_cast<cuuint64_t>(matrix.cols),
                              static_cast<cuuint64_t>(matrix.rows), static_cast<cuuint64_t>(count)};
  const cuuint64_t strides[] = {row_bytes, row_bytes * matrix.rows};
  const cuuint32_t box[] = {panel_cols, panel_rows, 1};
  const cuuint32_t every_element[] = {1, 1, 1};
  CUtensorMap map;
  const CUresult result =
      encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 3, const_cast<__half*>(matrix.data), sizes,
             strides, box, every_element, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
             CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (result != CUDA_SUCCESS) warpcamp::check(cudaErrorInvalidValue);
  return map;
}

/// TMA reads a map from global memory when it is first used. This gets that under way.
__device__ inline void prefetch_map(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

/// Starts a copy that reports its bytes, zeros included, to `done`.
template <int rows>
__device__ void load_panel(Panel<rows>& panel, const CUtensorMap& map, Corner from, Barrier& done) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(&panel)),
      "l"(&map), "r"(from.col), "r"(from.row), "r"(from.matrix), "r"(done.address())
      : "memory");
}

/// Starts a copy the other way, as a group of its own. The threads that wrote the panel must have
/// called publish_to_tma(), and then synchronised with this one.
template <int rows>
__device__ void store_panel(const Panel<rows>& panel, const CUtensorMap& map, Corner to) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%1, {%2, %3, %4}], [%0];"
      "cp.async.bulk.commit_group;" ::"r"(shared_address(&panel)),
      "l"(&map), "r"(to.col), "r"(to.row), "r"(to.matrix)
      : "memory");
}

/// Waits until all but this thread's latest `pending` stores have read their panels. A block must
/// not end before they all have.
template <int pending>
__device__ void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory");
}

/// stmatrix, the reverse of ldmatrix: the warp writes four matrices of 8 x 8 to shared memory. Lane
/// l gives the address of row l % 8 of matrix l / 8.
__device__ inline void store_quarters(__half* row, Fragment values) {
  asm volatile(
      "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(row)),
      "r"(values.at[0]), "r"(values.at[1]), "r"(values.at[2]), "r"(values.at[3])
      : "memory");
}
