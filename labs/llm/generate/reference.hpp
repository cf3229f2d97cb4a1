// One step in double precision. It attends to the caches as the code under test has left them, so
// steps can be judged one by one, and it does not matter which way an entry was rounded.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include <warpcamp/lab/parallel.hpp>

#include "generate.hpp"

namespace warpcamp::harness::generation {

using Vector = std::vector<double>;

/// The arguments of a call that has ended.
struct Call {
  const __nv_bfloat16* weights;
  const float* frequencies;
  const int* prompt;
  const float* randoms;
  const __nv_bfloat16* key_cache;
  const __nv_bfloat16* value_cache;
  const int* tokens;
  const float* logits;
  lab::Shape shape;
  lab::Job job;
  const __nv_bfloat16* stale_keys;  ///< the caches as they were before the call
  const __nv_bfloat16* stale_values;

  size_t entry(int layer, int kv_head, int position) const {
    return ((size_t{1} * layer * shape.kv_heads + kv_head) * job.capacity() + position) *
           shape.head_size;
  }
};

/// Another way to take a step, which is wrong. The default is the right way.
struct Mistake {
  const char* advice = "";
  bool pairs_neighbours = false;
  bool shares_first_kv_head = false;
  bool reads_stale_entries = false;
  bool attends_in_first_layer = false;
  bool swaps_gate_and_up = false;
  bool forgets_scale = false;
};

struct StepResult {
  std::vector<Vector> keys;  ///< for each layer, before they are rounded
  std::vector<Vector> values;
  Vector logits;
};

inline double widen(__nv_bfloat16_raw weight) {
  return std::bit_cast<float>(std::uint32_t{weight.x} << 16);
}

inline double root_mean_square(std::span<const double> x) {
  return std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / x.size());
}

class Reference {
 public:
  Reference(const Call& call, const Mistake& mistake)
      : call_(call), shape_(call.shape), mistake_(mistake) {}

  StepResult step(int token, int position) const {
    const lab::Weights weights(call_.weights, shape_);
    const std::span embedding(weights.embeddings().data + size_t{1} * token * shape_.width,
                              shape_.width);
    Vector x(shape_.width);
    std::ranges::transform(embedding, x.begin(), widen);
    const auto add = [&x](const Vector& change) {
      std::ranges::transform(x, change, x.begin(), std::plus<>{});
    };

    StepResult result;
    for (int index = 0; index < shape_.layers; ++index) {
      const lab::Layer layer = weights.layer(index);
      Vector qkv = product(layer.qkv, norm(x, layer.attention_norm));
      turn(qkv, position);
      const auto keys = qkv.begin() + shape_.q_size();
      result.keys.emplace_back(keys, keys + shape_.kv_size());
      result.values.emplace_back(keys + shape_.kv_size(), qkv.end());
      add(product(layer.attention_out, attend(qkv, index, position)));
      add(product(layer.down, gate(product(layer.gate_up, norm(x, layer.feed_norm)))));
    }
    result.logits = product(weights.output(), norm(x, weights.final_norm()));
    return result;
  }

 private:
  static double dot(const __nv_bfloat16* weights, const double* x, size_t size) {
    double sums[4] = {};  // Four additions can then be under way at once.
    for (size_t i = 0; i < size; i += 4) {
#pragma GCC unroll 4
      for (size_t j = 0; j < 4; ++j) sums[j] += widen(weights[i + j]) * x[i + j];
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
  }

  static Vector product(lab::Matrix matrix, const Vector& x) {
    Vector out(matrix.rows);
    const auto some_rows = [&](size_t first, size_t last) {
      for (size_t row = first; row < last; ++row)
        out[row] = dot(matrix.data + row * x.size(), x.data(), x.size());
    };
    in_parallel(out.size(), some_rows, 1 + (1 << 19) / x.size());
    return out;
  }

  Vector norm(Vector x, const __nv_bfloat16* weight) const {
    const double scale = mistake_.forgets_scale
                             ? 1
                             : 1 / std::sqrt(std::pow(root_mean_square(x), 2) + shape_.epsilon);
    for (size_t i = 0; i < x.size(); ++i) x[i] *= scale * widen(weight[i]);
    return x;
  }

  void turn(Vector& qkv, int position) const {
    const int half = shape_.head_size / 2;
    for (int head = 0; head < shape_.heads + shape_.kv_heads; ++head) {
      for (int i = 0; i < half; ++i) {
        const int at = head * shape_.head_size + (mistake_.pairs_neighbours ? 2 * i : i);
        const int partner = at + (mistake_.pairs_neighbours ? 1 : half);
        const double angle = static_cast<float>(position) * call_.frequencies[i];
        const double first = qkv[at];
        qkv[at] = first * std::cos(angle) - qkv[partner] * std::sin(angle);
        qkv[partner] = first * std::sin(angle) + qkv[partner] * std::cos(angle);
      }
    }
  }

  Vector attend(const Vector& q, int layer, int position) const {
    const size_t size = shape_.head_size;
    const size_t live = position + 1;
    const size_t length = mistake_.reads_stale_entries ? call_.job.capacity() : live;
    Vector out(shape_.q_size());
    for (int head = 0; head < shape_.heads; ++head) {
      const int kv_head =
          mistake_.shares_first_kv_head ? 0 : head / (shape_.heads / shape_.kv_heads);
      const size_t start = call_.entry(mistake_.attends_in_first_layer ? 0 : layer, kv_head, 0);
      Vector weights(length);
      for (size_t key = 0; key < length; ++key) {
        const __nv_bfloat16* keys = key < live ? call_.key_cache : call_.stale_keys;
        weights[key] = dot(keys + start + key * size, &q[head * size], size) / std::sqrt(size);
      }
      const double peak = std::ranges::max(weights);
      for (double& each : weights) each = std::exp(each - peak);
      const double total = std::reduce(weights.begin(), weights.end());
      for (size_t key = 0; key < length; ++key) {
        const __nv_bfloat16* values = key < live ? call_.value_cache : call_.stale_values;
        const double share = weights[key] / total;
        for (size_t col = 0; col < size; ++col)
          out[head * size + col] += share * widen(values[start + key * size + col]);
      }
    }
    return out;
  }

  Vector gate(Vector gate_up) const {
    const int hidden = shape_.hidden;
    if (mistake_.swaps_gate_and_up) std::ranges::rotate(gate_up, gate_up.begin() + hidden);
    for (int i = 0; i < hidden; ++i)
      gate_up[i] *= gate_up[hidden + i] / (1 + std::exp(-gate_up[i]));
    gate_up.resize(hidden);
    return gate_up;
  }

  const Call& call_;
  const lab::Shape& shape_;
  Mistake mistake_;
};

}  // namespace warpcamp::harness::generation
