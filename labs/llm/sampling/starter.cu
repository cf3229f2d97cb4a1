#include "ranking.cuh"
#include "sampling.hpp"

namespace {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int most_threads = 1024;

struct Call {
  const float* logits;
  const float* randoms;
  int* tokens;
  int vocabulary;
  float temperature;
  int top_k;
  float top_p;
};

template <class T, class Combine>
__device__ T warp_reduce(T value, Combine combine) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

// All threads of the block must call this, and all get the result. `none` changes no value.
template <class T, class Combine>
__device__ T block_reduce(T value, T none, Combine combine) {
  __shared__ T of_warps[most_threads / warp_size];
  const unsigned lane = threadIdx.x % warp_size;
  value = warp_reduce(value, combine);
  if (lane == 0) of_warps[threadIdx.x / warp_size] = value;
  __syncthreads();
  value = lane < blockDim.x / warp_size ? of_warps[lane] : none;
  __syncthreads();  // The next call writes the same array.
  return warp_reduce(value, combine);
}

template <class T>
__device__ T block_sum(T value) {
  return block_reduce(value, T{0}, [](T a, T b) { return a + b; });
}

__device__ Key block_first(Key key) {
  return block_reduce(key, past_all_keys, [](Key a, Key b) { return min(a, b); });
}

// A block for each row.
__global__ void __launch_bounds__(most_threads) sampling_kernel(Call call) {
  const int size = call.vocabulary;
  const float* logits = call.logits + blockIdx.x * size;
  Key choice = past_all_keys;
  for (int token = threadIdx.x; token < size; token += blockDim.x) {
    choice = min(choice, key_of(logits[token], token));
  }
  choice = block_first(choice);

  // TODO: that is the greedy choice. If the temperature is above 0, apply top_k and top_p, and draw
  // with call.randoms[blockIdx.x]. One search serves all three. About 30 lines.

  if (threadIdx.x == 0) call.tokens[blockIdx.x] = token_of(choice);
}

}  // namespace

void lab::sampling(const float* logits, const float* randoms, int* tokens, int rows, int vocabulary,
                   float temperature, int top_k, float top_p, Gpu& gpu) {
  const Call call{logits, randoms, tokens, vocabulary, temperature, top_k, top_p};
  const int wanted = (1 + (vocabulary - 1) / (16 * warp_size)) * warp_size;  // 16 tokens a thread
  const int threads = wanted < most_threads ? wanted : most_threads;
  sampling_kernel<<<rows, threads, 0, gpu.stream>>>(call);
}
