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
  float sum = 0;
  // TODO: add up this lane's share of the row times `in`, eight columns at a time. About 6 lines.
  sum = warp_sum(sum);
  if (lane == 0) out[row] = sum;
}

void multiply(lab::Matrix matrix, const float* in, float* out, Gpu& gpu) {
  const int blocks = divide_up(matrix.rows, block_size / warp_size);
  product_kernel<<<blocks, block_size, 0, gpu.stream>>>(matrix, in, out);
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
    add_and_norm(layer.attention_norm);
    // TODO: the rest of the layer, which leaves its last product in `change`. About 14 lines, and
    // a kernel of 4 for the gate. generate.hpp has the formulas, and parts.hpp what you can call.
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
