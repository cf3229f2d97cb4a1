#include "eights.cuh"
#include "generate.hpp"

namespace {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;

int divide_up(int count, int each) { return (count + each - 1) / each; }

__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

// A warp for each row.
__global__ void product_kernel(lab::Matrix matrix, const float* in, float* out) {
  const int row = (blockIdx.x * block_size + threadIdx.x) / warp_size;
  const int lane = threadIdx.x % warp_size;
  if (row >= matrix.rows) return;
  const __nv_bfloat16* own = matrix.data + size_t{1} * row * matrix.cols;
  float sum = 0;
  for (int col = 8 * lane; col < matrix.cols; col += 8 * warp_size) {
    const EightWeights weights = EightWeights::at(own + col);
    const EightFloats x = EightFloats::at(in + col);
#pragma unroll
    for (int i = 0; i < 8; ++i) sum += weights[i] * x[i];
  }
  sum = warp_sum(sum);
  if (lane == 0) out[row] = sum;
}

void multiply(lab::Matrix matrix, const float* in, float* out, Gpu& gpu) {
  const int blocks = divide_up(matrix.rows, block_size / warp_size);
  product_kernel<<<blocks, block_size, 0, gpu.stream>>>(matrix, in, out);
}

__global__ void gate_kernel(const float* gate_up, float* out, int hidden) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < hidden) out[i] = gate_up[i] / (1 + __expf(-gate_up[i])) * gate_up[hidden + i];
}

// Only the device knows the token. lab::rmsnorm will add its embedding to a residual of zeros.
__global__ void embed_kernel(lab::Matrix embeddings, const int* token, int at, float* change,
                             float* residual, int* position, int* length) {
  const int col = blockIdx.x * block_size + threadIdx.x;
  if (col >= embeddings.cols) return;
  change[col] = __bfloat162float(embeddings.data[size_t{1} * *token * embeddings.cols + col]);
  residual[col] = 0;
  if (col > 0) return;
  *position = at;
  *length = at + 1;
}

struct Decoder {
  const lab::Weights weights;
  const float* frequencies;
  __nv_bfloat16* key_cache;
  __nv_bfloat16* value_cache;
  const lab::Shape shape;
  const int capacity;
  Gpu& gpu;

  int* position = gpu.scratch<int>(1);
  int* length = gpu.scratch<int>(1);
  float* residual = gpu.scratch<float>(shape.width);
  float* change = gpu.scratch<float>(shape.width);  // what the next norm adds to the residual
  float* normed = gpu.scratch<float>(shape.width);
  float* q = gpu.scratch<float>(shape.q_size() + 2 * shape.kv_size());
  float* k = q + shape.q_size();
  float* v = k + shape.kv_size();
  float* attended = gpu.scratch<float>(shape.q_size());
  float* gate_up = gpu.scratch<float>(2 * shape.hidden);
  float* gated = gpu.scratch<float>(shape.hidden);

  void embed(const int* token, int at) {
    embed_kernel<<<divide_up(shape.width, block_size), block_size, 0, gpu.stream>>>(
        weights.embeddings(), token, at, change, residual, position, length);
  }

  void add_and_norm(const __nv_bfloat16* weight) {
    lab::rmsnorm(change, residual, weight, normed, 1, shape.width, shape.epsilon, gpu);
  }

  void run_layer(int index) {
    const lab::Layer layer = weights.layer(index);
    const size_t start = size_t{1} * index * capacity * shape.kv_size();
    __nv_bfloat16* keys = key_cache + start;
    __nv_bfloat16* values = value_cache + start;

    add_and_norm(layer.attention_norm);
    multiply(layer.qkv, normed, q, gpu);
    lab::rope(q, k, v, position, frequencies, keys, values, 1, shape.heads, shape.kv_heads,
              shape.head_size, capacity, gpu);
    lab::decode_attention(q, keys, values, length, attended, 1, shape.heads, shape.kv_heads,
                          shape.head_size, capacity, gpu);
    multiply(layer.attention_out, attended, change, gpu);

    add_and_norm(layer.feed_norm);
    multiply(layer.gate_up, normed, gate_up, gpu);
    gate_kernel<<<divide_up(shape.hidden, block_size), block_size, 0, gpu.stream>>>(gate_up, gated,
                                                                                    shape.hidden);
    multiply(layer.down, gated, change, gpu);
  }

  void predict(float* logits) {
    add_and_norm(weights.final_norm());
    multiply(weights.output(), normed, logits, gpu);
  }
};

}  // namespace

void lab::generate(const __nv_bfloat16* weights, const float* frequencies, const int* prompt,
                   const float* randoms, __nv_bfloat16* key_cache, __nv_bfloat16* value_cache,
                   int* tokens, float* logits, Shape shape, Job job, Gpu& gpu) {
  Decoder decoder{{weights, shape}, frequencies, key_cache, value_cache, shape,
                  job.capacity(),   gpu};
  for (int step = 0; step < job.steps(); ++step) {
    const int next = step + 1 - job.prompt_size;  // which of `tokens` this step chooses
    decoder.embed(next > 0 ? tokens + next - 1 : prompt + step, job.past + step);
    for (int layer = 0; layer < shape.layers; ++layer) decoder.run_layer(layer);
    if (next < 0) continue;
    decoder.predict(logits);
    lab::sampling(logits, randoms + next, tokens + next, 1, shape.vocabulary, job.temperature,
                  job.top_k, job.top_p, gpu);
  }
}
