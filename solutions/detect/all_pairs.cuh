// Compares all pairs of boxes on the whole GPU, and stores a bit for each.
#pragma once

#include "detect.hpp"

constexpr int warp_size = 32;  // and the boxes in a chunk, whose bits make one word

__device__ inline float area(lab::Box box) {
  return (box.right - box.left) * (box.bottom - box.top);
}

__device__ inline bool overlaps(lab::Box a, lab::Box b, float threshold) {
  const float width = fminf(a.right, b.right) - fmaxf(a.left, b.left);
  const float height = fminf(a.bottom, b.bottom) - fmaxf(a.top, b.top);
  const float intersection = fmaxf(width, 0) * fmaxf(height, 0);
  return intersection > threshold * (area(a) + area(b) - intersection);
}

// rivals[frame][chunk][i] gets a bit for each earlier box of the chunk that, if kept, drops box i.
// It is not written for chunks after i's own.
static __global__ void compare_kernel(const lab::Box* boxes, const int* labels, unsigned* rivals,
                                      int candidates, float threshold) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int first = blockIdx.y * warp_size;
  if (i < first || i >= candidates) return;
  boxes += blockIdx.z * candidates;
  labels += blockIdx.z * candidates;

  const lab::Box box = boxes[i];
  const int label = labels[i];
  unsigned bits = 0;
#pragma unroll 8
  for (int bit = 0; bit < min(warp_size, i - first); ++bit) {
    const bool drops = overlaps(boxes[first + bit], box, threshold);
    if (labels[first + bit] == label && drops) bits |= 1U << bit;
  }
  rivals[(blockIdx.z * gridDim.y + blockIdx.y) * candidates + i] = bits;
}

inline int chunks_of(int candidates) { return 1 + (candidates - 1) / warp_size; }

// Returns the rivals, in scratch memory.
inline const unsigned* compare_all_pairs(const lab::Box* boxes, const int* labels, int count,
                                         int candidates, float threshold, Gpu& gpu) {
  constexpr int block_size = 128;
  const int chunks = chunks_of(candidates);
  auto* rivals = gpu.scratch<unsigned>(count * chunks * candidates);
  const dim3 blocks(1 + (candidates - 1) / block_size, chunks, count);
  compare_kernel<<<blocks, block_size, 0, gpu.stream>>>(boxes, labels, rivals, candidates,
                                                        threshold);
  return rivals;
}
