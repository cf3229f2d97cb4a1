// A language model of Llama's design: its sizes, and where each of its weights lies.
#pragma once

#include <cuda_bf16.h>

#include <cstddef>

namespace lab {

/// Row-major, and on a multiple of 16 bytes. It turns a vector of `cols` into one of `rows`.
struct Matrix {
  const __nv_bfloat16* data;
  int rows;
  int cols;  ///< a multiple of 8
};

struct Layer {
  const __nv_bfloat16* attention_norm;  ///< width
  Matrix qkv;                           ///< the rows of all queries, then keys, then values
  Matrix attention_out;                 ///< width x (heads * head_size)
  const __nv_bfloat16* feed_norm;       ///< width
  Matrix gate_up;                       ///< `hidden` rows of the gate, and then as many of up
  Matrix down;                          ///< width x hidden
};

struct Shape {
  int layers;
  int width;             ///< of a token's vector between layers: a multiple of 8, up to 16,384
  int hidden;            ///< a multiple of 8, up to 65,536
  int heads;             ///< up to 256
  int kv_heads;          ///< divides `heads`
  int head_size;         ///< 64 or 128
  int vocabulary;        ///< up to 2^18
  bool ties_embeddings;  ///< the embeddings are the output matrix as well
  float epsilon = 1e-5F;

  int q_size() const { return heads * head_size; }
  int kv_size() const { return kv_heads * head_size; }

  /// How many weights there are. That may be more than an int holds.
  size_t table_size() const { return size_t{1} * vocabulary * width; }
  size_t layer_size() const {
    return size_t{1} * width * (2 + 2 * q_size() + 2 * kv_size() + 3 * hidden);
  }
  size_t size() const {
    return layers * layer_size() + width + (ties_embeddings ? 1 : 2) * table_size();
  }
};

/// Finds the parts of a model's one array of weights. It is for host code.
class Weights {
 public:
  Weights(const __nv_bfloat16* all, const Shape& shape) : all_(all), shape_(shape) {}

  Layer layer(int index) const {
    const __nv_bfloat16* next = all_ + index * shape_.layer_size();
    const auto take = [&next](int rows, int cols) {
      const Matrix matrix{next, rows, cols};
      next += size_t{1} * rows * cols;
      return matrix;
    };
    return {.attention_norm = take(1, shape_.width).data,
            .qkv = take(shape_.q_size() + 2 * shape_.kv_size(), shape_.width),
            .attention_out = take(shape_.width, shape_.q_size()),
            .feed_norm = take(1, shape_.width).data,
            .gate_up = take(2 * shape_.hidden, shape_.width),
            .down = take(shape_.width, shape_.hidden)};
  }

  const __nv_bfloat16* final_norm() const { return all_ + shape_.layers * shape_.layer_size(); }

  /// Both have a row for each token.
  Matrix embeddings() const { return table(0); }
  Matrix output() const { return table(shape_.ties_embeddings ? 0 : 1); }

 private:
  Matrix table(int index) const {
    return {final_norm() + shape_.width + index * shape_.table_size(), shape_.vocabulary,
            shape_.width};
  }

  const __nv_bfloat16* all_;
  Shape shape_;
};

}  // namespace lab
