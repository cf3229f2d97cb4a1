// Where wmma.load and wmma.store put each element. The products themselves are among the forms.
#include <mma.h>

#include <type_traits>

#include "recorder.cuh"

namespace corpus {

namespace wmma = nvcuda::wmma;

constexpr int stride = 32;  // In elements: wider than most of the matrices.
constexpr int tile_bytes = 4096;

// Odd blocks use shared memory and even ones global, through the same generic pointer.
template <class T>
__device__ T* tile_of_block(Rows rows) {
  __shared__ alignas(32) char shared[tile_bytes];
  char* global = reinterpret_cast<char*>(rows.scratch) + blockIdx.x * tile_bytes;
  return reinterpret_cast<T*>(blockIdx.x % 2 != 0 ? shared : global);
}

// Element i holds the number i. A byte cannot, so half of the blocks give it the row instead.
template <class Bits>
__device__ __noinline__ void number_elements(Bits* tile) {
  __syncthreads();
  for (unsigned i = threadIdx.x; i < tile_bytes / sizeof(Bits); i += block_size) {
    tile[i] = sizeof(Bits) == 1 && blockIdx.x % 4 >= 2 ? i / stride : i;
  }
  __syncthreads();
}

template <class T>
using BitsOf =
    std::conditional_t<sizeof(T) == 1, unsigned char,
                       std::conditional_t<sizeof(T) == 2, unsigned short,
                                          std::conditional_t<sizeof(T) == 4, unsigned, Word>>>;

template <class Fragment, class T, class... Order>
__device__ void load(Recorder& out, const char* label, T* tile, Order... order) {
  number_elements(reinterpret_cast<BitsOf<T>*>(tile));
  Fragment fragment;
  wmma::load_matrix_sync(fragment, tile, stride, order...);
  Word words[(sizeof fragment.x + 7) / 8] = {};
  memcpy(words, &fragment.x, sizeof fragment.x);
  for (const Word word : words) out.put(label, word);
}

template <int m, int n, int k, class Element, class T = Element>
__device__ void load_inputs(Recorder& out, Rows rows, const char* label) {
  T* tile = tile_of_block<T>(rows);
  load<wmma::fragment<wmma::matrix_a, m, n, k, Element, wmma::row_major>>(out, label, tile);
  load<wmma::fragment<wmma::matrix_a, m, n, k, Element, wmma::col_major>>(out, label, tile);
  load<wmma::fragment<wmma::matrix_b, m, n, k, Element, wmma::row_major>>(out, label, tile);
  load<wmma::fragment<wmma::matrix_b, m, n, k, Element, wmma::col_major>>(out, label, tile);
}

// Loads in each order and stores in the other. A checksum of the tile shows where all of it went.
template <int m, int n, int k, class T>
__device__ void move_accumulators(Recorder& out, Rows rows, const char* label) {
  using Fragment = wmma::fragment<wmma::accumulator, m, n, k, T>;
  T* tile = tile_of_block<T>(rows);
#pragma unroll 1
  for (const bool by_row : {true, false}) {
    const auto order = by_row ? wmma::mem_row_major : wmma::mem_col_major;
    load<Fragment>(out, label, tile, order);
    Fragment fragment;
    wmma::load_matrix_sync(fragment, tile, stride, order);
    __syncthreads();
    if (threadIdx.x < 32) {
      wmma::store_matrix_sync(tile, fragment, stride,
                              by_row ? wmma::mem_col_major : wmma::mem_row_major);
    }
    __syncthreads();
    Word checksum = 0;
    for (int i = threadIdx.x; i < tile_bytes / 8; i += block_size) {
      checksum = checksum * 1000003 + reinterpret_cast<const Word*>(tile)[i];
    }
    out.put(label, checksum);
  }
}

#define SHAPE_KERNEL(m, n, k)                                                   \
  __global__ void shape_##m##_##n(Rows rows) {                                  \
    Recorder out(rows);                                                         \
    load_inputs<m, n, k, half>(out, rows, "A and B " #m "x" #n " f16");         \
    load_inputs<m, n, k, nv_bfloat16>(out, rows, "A and B " #m "x" #n " bf16"); \
    load_inputs<m, n, k, signed char>(out, rows, "A and B " #m "x" #n " s8");   \
    load_inputs<m, n, k, unsigned char>(out, rows, "A and B " #m "x" #n " u8"); \
    move_accumulators<m, n, k, half>(out, rows, "C and D " #m "x" #n " f16");   \
    move_accumulators<m, n, k, float>(out, rows, "C and D " #m "x" #n " f32");  \
    move_accumulators<m, n, k, int>(out, rows, "C and D " #m "x" #n " s32");    \
  }

SHAPE_KERNEL(16, 16, 16)
SHAPE_KERNEL(32, 8, 16)
SHAPE_KERNEL(8, 32, 16)

__global__ void wide_types(Rows rows) {
  Recorder out(rows);
  load_inputs<16, 16, 8, wmma::precision::tf32, float>(out, rows, "A and B tf32");
  move_accumulators<16, 16, 8, float>(out, rows, "C and D tf32");
  load_inputs<8, 8, 4, double>(out, rows, "A and B f64");
  move_accumulators<8, 8, 4, double>(out, rows, "C and D f64");
}

const Case cases[] = {
    {shape_16_16, "b32"}, {shape_32_8, "b32"}, {shape_8_32, "b32"}, {wide_types, "b32"}, {}};

}  // namespace corpus
