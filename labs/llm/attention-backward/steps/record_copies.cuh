// TMA for an array of small structures of floats, which it copies one at a time and as they are.
// cp.async.bulk could do so with no map, but compute-sanitizer takes a ring of those for a race.
#pragma once

#include <warpcamp/steps/tma.cuh>

/// Describes `count` records in global memory.
template <class Record>
CUtensorMap make_record_map(const Record* records, size_t count) {
  static_assert(alignof(Record) >= 128 && sizeof(Record) <= 1024, "TMA's limits for a box");
  static const auto encode = find_map_encoder();
  constexpr unsigned floats = sizeof(Record) / sizeof(float);
  const cuuint64_t sizes[] = {floats, count};
  const cuuint64_t strides[] = {sizeof(Record)};
  const cuuint32_t box[] = {floats, 1};
  const cuuint32_t every_element[] = {1, 1};
  CUtensorMap map;
  const CUresult result =
      encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, const_cast<Record*>(records), sizes, strides,
             box, every_element, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
             CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (result != CUDA_SUCCESS) warpcamp::check(cudaErrorInvalidValue);
  return map;
}

/// Starts to copy the record of that index to shared memory. It reports its bytes to `done`.
template <class Record>
__device__ void load_record(Record& to, const CUtensorMap& map, int index, Barrier& done) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(&to)),
      "l"(&map), "r"(0), "r"(index), "r"(done.address())
      : "memory");
}
