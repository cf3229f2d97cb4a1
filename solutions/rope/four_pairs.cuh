// Four neighbouring pairs of one head, which may be a query, a key or a value.
#pragma once

#include <warpcamp/steps/bfloat_pairs.cuh>
#include <warpcamp/steps/pack.cuh>

namespace {

using warpcamp::steps::load_pack;
using warpcamp::steps::narrow_pair;
using warpcamp::steps::store_pack;
using Four = warpcamp::steps::Pack<4>;

constexpr int block_size = 128;

struct Call {
  float* q;
  const float* k;
  const float* v;
  const int* positions;
  const float* frequencies;
  __nv_bfloat16* key_cache;
  __nv_bfloat16* value_cache;
  int heads;
  int kv_heads;
  int head_size;
  int capacity;
};

__device__ void store_narrowed(__nv_bfloat16* to, const Four& four) {
  *reinterpret_cast<uint2*>(to) = {narrow_pair(four.at[0], four.at[1]),
                                   narrow_pair(four.at[2], four.at[3])};
}

// A thread's share. blockIdx.x is its token, whose heads are numbered through q, k and v in turn.
// A thread past the last of them loads and stores nothing.
class Pairs {
 public:
  __device__ explicit Pairs(const Call& call) : half_(call.head_size / 2) {
    const int head = blockIdx.y * blockDim.y + threadIdx.y;
    const int col = 4 * threadIdx.x;
    const float* from = nullptr;
    if (head < call.heads) {
      from = query_ = call.q + (blockIdx.x * call.heads + head) * call.head_size + col;
      turns_ = true;
    } else if (head < call.heads + 2 * call.kv_heads) {
      turns_ = head < call.heads + call.kv_heads;
      const int kv_head = head - call.heads - (turns_ ? 0 : call.kv_heads);
      from = (turns_ ? call.k : call.v) + (blockIdx.x * call.kv_heads + kv_head) * call.head_size +
             col;
      cache_ = (turns_ ? call.key_cache : call.value_cache) +
               kv_head * call.capacity * call.head_size + col;
    } else {
      return;
    }
    firsts_ = load_pack<4>(from);
    seconds_ = load_pack<4>(from + half_);
  }

  __device__ bool turns() const { return turns_; }

  __device__ void turn(const Four& sines, const Four& cosines) {
    for (int i = 0; i < 4; ++i) {
      const float first = firsts_.at[i];
      firsts_.at[i] = first * cosines.at[i] - seconds_.at[i] * sines.at[i];
      seconds_.at[i] = first * sines.at[i] + seconds_.at[i] * cosines.at[i];
    }
  }

  __device__ void store(int position) const {
    if (query_ != nullptr) {
      store_pack(query_, firsts_);
      store_pack(query_ + half_, seconds_);
    } else if (cache_ != nullptr) {
      __nv_bfloat16* to = cache_ + position * 2 * half_;
      store_narrowed(to, firsts_);
      store_narrowed(to + half_, seconds_);
    }
  }

 private:
  int half_;
  bool turns_ = false;
  float* query_ = nullptr;
  __nv_bfloat16* cache_ = nullptr;  // at position 0
  Four firsts_ = {};
  Four seconds_ = {};
};

void launch(void (*kernel)(Call), const Call& call, int tokens, cudaStream_t stream) {
  const dim3 block(call.head_size / 8, block_size / (call.head_size / 8));
  const dim3 grid(tokens, 1 + (call.heads + 2 * call.kv_heads - 1) / block.y);
  kernel<<<grid, block, 0, stream>>>(call);
}

}  // namespace
