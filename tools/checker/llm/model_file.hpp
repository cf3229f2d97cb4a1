// One of the files that a user has fetched from a model hub.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "common/memory_file.hpp"

namespace warpcamp::harness {

class ModelFile {
 public:
  /// Throws BadInput if it is missing or empty, or is only Git LFS's pointer to the real one.
  explicit ModelFile(const std::filesystem::path& path);

  const std::string& path() const { return path_; }
  std::size_t size() const { return size_; }

  void read(std::size_t offset, std::span<std::byte> destination) const;
  std::string read(std::size_t offset, std::size_t count) const;

  /// Throws BadInput with a sentence whose subject is the file.
  [[noreturn]] void refuse(const std::string& predicate) const;

 private:
  std::string path_;
  std::size_t size_ = 0;
  Descriptor descriptor_;
};

}  // namespace warpcamp::harness
