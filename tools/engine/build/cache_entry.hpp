#pragma once

#include <string>
#include <vector>

#include "common/files.hpp"

namespace warpcamp {

/// A compiled file, in a folder of its own in a cache.
class CacheEntry {
 public:
  /// `inputs` is all that goes into it but headers. Waits while another process has the entry.
  CacheEntry(fs::path binary, std::string inputs);

  const fs::path& binary() const { return binary_; }
  std::string log() const;

  /// Whether the binary was made from what the source, its headers and the tools are now.
  bool is_current() const;

  void forget() const;
  void keep(const std::string& binary, const std::string& log,
            const std::vector<std::string>& headers) const;

 private:
  std::string stamp(const std::vector<std::string>& headers) const;

  fs::path binary_;
  fs::path folder_;
  Descriptor lock_;
  std::string inputs_;
};

/// The files that a compiler's -MMD lists.
std::vector<std::string> dependencies_in(std::string rule);

}  // namespace warpcamp
