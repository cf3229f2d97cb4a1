// The tensors of a model's folder: in model.safetensors, or in the files that an index lists.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "checker/llm/model_file.hpp"

namespace warpcamp::harness {

struct StoredTensor {
  std::shared_ptr<const ModelFile> file;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::string type;  ///< such as "BF16"
  std::vector<std::size_t> extents;
};

using StoredTensors = std::map<std::string, StoredTensor>;

/// Reads only the headers. Throws BadInput unless each file holds just the bytes that its header
/// lists, and just the tensors that the index gives it.
StoredTensors list_safetensors(const std::filesystem::path& folder);

}  // namespace warpcamp::harness
