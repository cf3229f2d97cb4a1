// A group's queries are a small matrix, so both products can go to the tensor cores. Their operands
// come straight from global memory, and a float goes in as two bfloat16 terms.
// needs: sm_80
#include "decode-attention.hpp"
#include "group.cuh"
#include "steps/cache_chunks.cuh"
#include "steps/two_term_mma.cuh"

namespace {

constexpr int warp_size = 32;
constexpr int warps = block_size / warp_size;
constexpr int most_heads = 8;  // one for each quad of lanes
constexpr int tile_keys = 16;

__device__ int quad() { return threadIdx.x % warp_size / 4; }
__device__ int place() { return threadIdx.x % 4; }

// Which of a tile's keys a lane's score number i is for. It loads the values of the same four.
__device__ int own_key(int i) { return i / 2 * 8 + 2 * place() + i % 2; }

// A lane's share of 16 keys and values. Those from `end` on are copies of the one before it.
template <int size>
struct Tile {
  __device__ Tile(const Call& call, int start, int first, int end) {
    const auto row = [&](int key) { return start + min(first + key, end - 1) * size; };
#pragma unroll
    for (int i = 0; i < size / 16; ++i) {
      keys[i % 2][i / 2] =
          CacheChunk::at(call.key_cache + row(i % 2 * 8 + quad()) + i / 2 * 32 + 8 * place());
    }
#pragma unroll
    for (int i = 0; i < size / 16; ++i) {
      values[i % 4][i / 4] =
          CacheChunk::at(call.value_cache + row(own_key(i % 4)) + i / 4 * 64 + 8 * quad());
    }
  }

  // The left operand is the queries, with their high terms in rows 0 to 7 and their low ones below.
  __device__ void score(const uint4 (&queries)[size / 16], float (&scores)[4]) const {
#pragma unroll
    for (int side = 0; side < 2; ++side) {
      float dots[4] = {};
#pragma unroll
      for (int i = 0; i < size / 16; ++i) {
        const unsigned* pairs = keys[side][i / 2].pairs + i % 2 * 2;
        mma_bfloat(dots, queries[i], pairs[0], pairs[1]);
      }
      scores[2 * side] = dots[0] + dots[2];
      scores[2 * side + 1] = dots[1] + dots[3];
    }
  }

  // The left operand is the values, transposed, so the mix has a column for each head.
  __device__ void add_values(const float (&weights)[4], float (&mix)[size / 16][4]) const {
    const TwoTerms front = TwoTerms::of(weights[0], weights[1]);
    const TwoTerms back = TwoTerms::of(weights[2], weights[3]);
#pragma unroll
    for (int i = 0; i < size / 16; ++i) {
      const auto pair = [&](int key) { return values[key][i / 4].pairs[i % 4]; };
      const uint4 columns = {firsts_of(pair(0), pair(1)), seconds_of(pair(0), pair(1)),
                             firsts_of(pair(2), pair(3)), seconds_of(pair(2), pair(3))};
      mma_bfloat(mix[i], columns, front.high, back.high);
      mma_bfloat(mix[i], columns, front.low, back.low);
    }
  }

  CacheChunk keys[2][size / 32];
  CacheChunk values[4][size / 64];
};

template <int size>
__global__ void __launch_bounds__(block_size, 3) attend_kernel(Call call, Summary<size>* of_parts) {
  __shared__ Summary<size> of_warps[most_heads][warps];
  const Group<size, most_heads> group(call);
  const Part part(call.lengths[blockIdx.y]);
  const int warp = threadIdx.x / warp_size;

  // A dot product may take the columns in any order, so the queries follow the keys' chunks.
  uint4 queries[size / 16];
  const float* query = call.q + (group.first + min(quad(), group.count - 1)) * size;
#pragma unroll
  for (int i = 0; i < size / 16; ++i) {
    const float4 four =
        *reinterpret_cast<const float4*>(query + i / 2 * 32 + 8 * place() + i % 2 * 4);
    const TwoTerms front = TwoTerms::of(four.x, four.y);
    const TwoTerms back = TwoTerms::of(four.z, four.w);
    queries[i] = {front.high, front.low, back.high, back.low};
  }

  float peak = -FLT_MAX;         // of head quad()
  float total = 0;               // of that head, for this lane's keys
  float mix[size / 16][4] = {};  // of heads 2 * place() and the next
  for (int first = part.first + warp * tile_keys; first < part.end; first += warps * tile_keys) {
    const Tile<size> tile(call, group.start, first, part.end);
    float scores[4];
    tile.score(queries, scores);
    float new_peak = peak;
    for (int i = 0; i < 4; ++i) {
      scores[i] = first + own_key(i) < part.end ? scores[i] * rsqrtf(size) : -INFINITY;
      new_peak = fmaxf(new_peak, scores[i]);
    }
    new_peak = fmaxf(new_peak, __shfl_xor_sync(all_lanes, new_peak, 1));
    new_peak = fmaxf(new_peak, __shfl_xor_sync(all_lanes, new_peak, 2));

    const float shrink = __expf(peak - new_peak);
    peak = new_peak;
    total *= shrink;
    float weights[4];
    for (int i = 0; i < 4; ++i) total += weights[i] = __expf(scores[i] - peak);
    const float shrinks[2] = {__shfl_sync(all_lanes, shrink, 8 * place()),
                              __shfl_sync(all_lanes, shrink, 8 * place() + 4)};
#pragma unroll
    for (int i = 0; i < size / 4; ++i) mix[i / 4][i % 4] *= shrinks[i % 2];
    tile.add_values(weights, mix);
  }

  total += __shfl_xor_sync(all_lanes, total, 1);
  total += __shfl_xor_sync(all_lanes, total, 2);
  if (place() == 0) {
    of_warps[quad()][warp].peak = peak;
    of_warps[quad()][warp].total = total;
  }
#pragma unroll
  for (int i = 0; i < size / 16; ++i) {
    const int col = i / 4 * 64 + 8 * quad() + i % 4 * 2;
    for (int j = 0; j < 4; ++j) of_warps[2 * place() + j % 2][warp].mix[col + j / 2] = mix[i][j];
  }
  group.finish_all(call, of_parts, of_warps);
}

template <int size>
void attend(const Call& call, int batch, Gpu& gpu) {
  attend_in_parts(attend_kernel<size>, Group<size, most_heads>::grid(call, batch), call, gpu);
}

}  // namespace

void lab::decode_attention(const float* q, const __nv_bfloat16* key_cache,
                           const __nv_bfloat16* value_cache, const int* lengths, float* out,
                           int batch, int heads, int kv_heads, int head_size, int capacity,
                           Gpu& gpu) {
  const Call call{q, key_cache, value_cache, lengths, out, heads, kv_heads, capacity};
  (head_size == 64 ? attend<64> : attend<128>)(call, batch, gpu);
}
