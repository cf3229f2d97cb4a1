// Where a tile has more groups than threads, gather its results in shared memory and store them in
// order. Neighbouring threads' groups then lie far apart, and a warp's stores would scatter.
#include <warpcamp/error.hpp>

#include "stretches.cuh"

// Neighbouring threads' groups may be 16 places apart, which the padding keeps in different banks.
constexpr __host__ __device__ unsigned padded(unsigned place) { return place + place / warp_size; }

template <class T>
union Storage {
  typename Load<T>::TempStorage load;
  T staged[padded(tile_size)];
};

__global__ void __launch_bounds__(block_size, 4)
    group_tiles(const int* __restrict__ keys, const float* __restrict__ values, int* group_keys,
                float* means, int n, Edges* edges, Slot* slots, unsigned long long* tiles_taken) {
  __shared__ unsigned earlier_groups;
  __shared__ Storage<int> key_storage;
  __shared__ Storage<float> value_storage;
  __shared__ Heads::TempStorage head_storage;
  __shared__ Scan::TempStorage scan_storage;

  const int tile = take_ticket(tiles_taken);
  const int start = tile * tile_size;
  const int length = min(n - start, tile_size);
  const int key_before = start > 0 ? keys[start - 1] : ~keys[0];  // the first row is a head
  int own_keys[items];
  float own_values[items];
  bool is_head[items];
  // Rows past the end repeat the last key, so none is a head.
  Load<int>(key_storage.load).Load(keys + start, own_keys, length, keys[n - 1]);
  Load<float>(value_storage.load).Load(values + start, own_values, length, 0.0F);
  Heads(head_storage).FlagHeads(is_head, own_keys, Differ{}, key_before);

  const auto row = [&](int item) {
    const bool exists = static_cast<int>(threadIdx.x) * items + item < length;
    return Stretch{is_head[item] ? 1U : 0U, own_values[item], exists ? 1 : 0};
  };
  Stretch own{};
#pragma unroll
  for (int item = 0; item < items; ++item) own = Join{}(own, row(item));
  Stretch so_far{};
  Stretch whole{};
  Scan(scan_storage).ExclusiveScan(own, so_far, Stretch{}, Join{}, whole);

  if (warp_id() == 0) {
    const unsigned sum = look_back(slots, tile, whole.heads);
    if (lane_id() == 0) {
      earlier_groups = edges[tile].earlier_groups = sum;
      edges[tile].whole = whole;
      if (whole.heads == 0) edges[tile].lead = whole;
    }
  }
  __syncthreads();

  // Where groups are many, a warp's stores would scatter, so they go by way of shared memory.
  const bool stages = whole.heads > block_size;
  group_keys += earlier_groups;
  means += earlier_groups;
  int* to_keys = stages ? key_storage.staged : group_keys;
  float* to_means = stages ? value_storage.staged : means;
  const auto place_of = [&](unsigned group) { return stages ? padded(group) : group; };
#pragma unroll
  for (int item = 0; item < items; ++item) {
    if (is_head[item]) {  // which ends the group before it
      to_keys[place_of(so_far.heads)] = own_keys[item];
      if (so_far.heads > 0) {
        to_means[place_of(so_far.heads - 1)] = so_far.sum / so_far.count;
      } else {
        edges[tile].lead = so_far;
      }
    }
    so_far = Join{}(so_far, row(item));
  }
  if (!stages) return;
  __syncthreads();
  for (unsigned group = threadIdx.x; group < whole.heads; group += block_size) {
    group_keys[group] = to_keys[padded(group)];
    if (group + 1 < whole.heads) means[group] = to_means[padded(group)];
  }
}

void lab::group_by(const int* keys, const float* values, int* group_keys, float* means,
                   size_t* groups, size_t n, Gpu& gpu) {
  const int tiles = (n + tile_size - 1) / tile_size;
  Edges* edges = gpu.scratch<Edges>(tiles);
  size_t* count = gpu.scratch<size_t>(1);
  Slot* slots = gpu.scratch<Slot>(tiles + 1);  // the extra one counts the tickets
  warpcamp::check(cudaMemsetAsync(slots, 0, (tiles + 1) * sizeof(Slot), gpu.stream));
  group_tiles<<<tiles, block_size, 0, gpu.stream>>>(keys, values, group_keys, means, n, edges,
                                                    slots, &slots[tiles].word);
  const int blocks = (tiles + block_size - 1) / block_size;
  finish_groups<<<blocks, block_size, 0, gpu.stream>>>(edges, means, count, tiles);
  warpcamp::check(
      cudaMemcpyAsync(groups, count, sizeof *count, cudaMemcpyDeviceToHost, gpu.stream));
  warpcamp::check(cudaStreamSynchronize(gpu.stream));
}
