// A language model of Llama's architecture, in a folder as Hugging Face stores it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace warpcamp::harness {

struct LlamaShape {
  int layers = 0;
  int width = 0;   ///< of a token's vector between layers
  int hidden = 0;  ///< the width inside a feed-forward block
  int heads = 0;
  int kv_heads = 0;   ///< divides `heads`
  int head_size = 0;  ///< even; not always `width / heads`
  int vocabulary = 0;
  int context = 0;               ///< the most tokens in a sequence
  float epsilon = 0;             ///< of RMSNorm
  bool ties_embeddings = false;  ///< the embeddings also serve as "lm_head.weight"
  std::vector<int> stop_tokens;
  /// Radians a position, by which elements i and i + head_size / 2 of a head turn together.
  std::vector<float> frequencies;

  bool operator==(const LlamaShape&) const = default;
};

class LlamaFiles {
 public:
  /// Reads the settings and the list of tensors, but no weights. Throws BadInput if a file is
  /// damaged, if a size is past its limit, if the tensors are not bfloat16 or not those that the
  /// settings describe, or if the model computes anything but what LlamaShape can say.
  explicit LlamaFiles(const std::string& folder);

  const LlamaShape& shape() const { return shape_; }

  /// Reads a tensor such as "model.norm.weight" from its file straight into `destination`, as
  /// bfloat16 in row-major order. Throws BadInput if there is none of that name and those extents.
  void copy(const std::string& name, const std::vector<std::size_t>& extents,
            std::span<std::byte> destination) const;

 private:
  struct Weights;
  LlamaShape shape_;
  std::shared_ptr<const Weights> weights_;
};

}  // namespace warpcamp::harness
