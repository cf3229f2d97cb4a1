// A team is the 8 or 16 lanes that hold one key between them, 16 bytes each.
#pragma once

#include <warpcamp/steps/pack.cuh>

#include "steps/cache_chunks.cuh"
#include "summary.cuh"

namespace {

// The keys and values that a team loads before it uses any.
template <int size>
struct Batch {
  static constexpr int count = 4;
  static constexpr int lanes = size / CacheChunk::cols;
  static constexpr int teams = block_size / lanes;
  static constexpr int of_block = teams * count;

  __device__ static int team() { return threadIdx.x / lanes; }
  __device__ static int col() { return threadIdx.x % lanes * CacheChunk::cols; }

  // In place of a key from `end` on, it loads the one before `end`: stale entries are never read.
  __device__ Batch(const Call& call, int start, int first, int end) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const int key = first + i * teams + team();
      const int at = start + min(key, end - 1) * size + col();
      exists[i] = key < end;
      keys[i] = CacheChunk::at(call.key_cache + at);
      values[i] = CacheChunk::at(call.value_cache + at);
    }
  }

  bool exists[count];
  CacheChunk keys[count];
  CacheChunk values[count];
};

// A lane's columns of one head: of its query, and of its mix of the team's keys so far.
template <int size>
class Head {
 public:
  using Keys = Batch<size>;

  __device__ void begin(const float* query) {
    for (int first = 0; first < cols; first += 4) {
      const auto four = warpcamp::steps::load_pack<4>(query + Keys::col() + first);
      for (int i = 0; i < 4; ++i) query_[first + i] = four.at[i] * rsqrtf(size);
    }
  }

  // All lanes of the warp must call this.
  __device__ void add(const Keys& batch) {
    float scores[Keys::count];
    float peak = peak_;
#pragma unroll
    for (int key = 0; key < Keys::count; ++key) {
      float dot = 0;
      for (int i = 0; i < cols; ++i) dot += query_[i] * batch.keys[key][i];
      for (int distance = Keys::lanes / 2; distance > 0; distance /= 2) {
        dot += __shfl_xor_sync(all_lanes, dot, distance);
      }
      scores[key] = batch.exists[key] ? dot : -INFINITY;
      peak = fmaxf(peak, scores[key]);
    }

    const float shrink = __expf(peak_ - peak);
    peak_ = peak;
    total_ *= shrink;
    for (float& sum : mix_) sum *= shrink;
#pragma unroll
    for (int key = 0; key < Keys::count; ++key) {
      const float weight = __expf(scores[key] - peak);
      total_ += weight;
      for (int i = 0; i < cols; ++i) mix_[i] += weight * batch.values[key][i];
    }
  }

  __device__ void store(Summary<size>& of_team) const {
    if (Keys::col() == 0) {
      of_team.peak = peak_;
      of_team.total = total_;
    }
    for (int i = 0; i < cols; ++i) of_team.mix[Keys::col() + i] = mix_[i];
  }

 private:
  static constexpr int cols = CacheChunk::cols;
  float query_[cols] = {};
  float peak_ = -FLT_MAX;
  float total_ = 0;
  float mix_[cols] = {};
};

}  // namespace
