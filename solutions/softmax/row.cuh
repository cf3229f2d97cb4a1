// A row seen as aligned vectors, and the merging of partial results.
#pragma once

#include <cfloat>
#include <cmath>

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;

// A float4 must start on a 16-byte boundary, and unless cols is a multiple of 4, most rows do not.
// So a row is a head, a body of whole vectors, and a tail. Head and tail are its edge, of which the
// first few threads take one element each.
class Row {
 public:
  __device__ Row(const float* x, float* y, size_t row, int cols)
      : x_(x + row * cols),
        y_(y + row * cols),
        cols_(cols),
        head_(min(cols, static_cast<int>(-(row * cols) % body_alignment))) {}

  __device__ int vectors() const { return (cols_ - head_) / 4; }

  // What lies past the end reads as masked, and so adds nothing. Stores there are dropped.
  __device__ float4 load(int vector) const {
    if (vector >= vectors()) return {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    return __ldg(reinterpret_cast<const float4*>(x_ + head_) + vector);
  }
  __device__ void store(int vector, float4 value) const {
    if (vector < vectors()) reinterpret_cast<float4*>(y_ + head_)[vector] = value;
  }
  __device__ float load_edge(int thread) const {
    return edge_col(thread) < cols_ ? __ldg(x_ + edge_col(thread)) : -INFINITY;
  }
  __device__ void store_edge(int thread, float value) const {
    if (edge_col(thread) < cols_) y_[edge_col(thread)] = value;
  }

 private:
  static constexpr int body_alignment = 16;  // in floats; the edge must fit in one warp

  __device__ int edge_col(int thread) const {
    return thread < head_ ? thread : thread + 4 * vectors();
  }

  const float* x_;
  float* y_;
  int cols_;
  int head_;
};

// What is known of some of a row's elements: their maximum, and their sum of exp(x - maximum).
struct alignas(8) Partial {
  float maximum;
  float sum;

  __device__ static Partial empty() { return {-FLT_MAX, 0}; }
};

// All 32 lanes must call this, and all get the result. With the maximum agreed first, each lane
// rescales its sum once, and not at every step.
__device__ inline Partial warp_merge(Partial mine) {
  float maximum = mine.maximum;
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    maximum = fmaxf(maximum, __shfl_xor_sync(all_lanes, maximum, distance));
  }
  float sum = mine.sum * __expf(mine.maximum - maximum);
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    sum += __shfl_xor_sync(all_lanes, sum, distance);
  }
  return {maximum, sum};
}

// All threads of the block must call this, once, and all get the result.
__device__ inline Partial block_merge(Partial mine) {
  __shared__ Partial of_warps[warp_size];
  const unsigned lane = threadIdx.x % warp_size;
  mine = warp_merge(mine);
  if (lane == 0) of_warps[threadIdx.x / warp_size] = mine;
  __syncthreads();
  return warp_merge(lane < blockDim.x / warp_size ? of_warps[lane] : Partial::empty());
}

// The whole warps' worth of threads that `cols` elements need, at so many vectors each.
inline int threads_for(int cols, int vectors_each) {
  return (1 + (cols - 1) / (4 * vectors_each * warp_size)) * warp_size;
}
