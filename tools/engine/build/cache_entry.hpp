#pragma once

#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace warpcamp {

/// A compiled file, in a folder of its own in a cache.
class CacheEntry {
 public:
  /// What lies beside the binary, by extension, such as ".ptx".
  using Companions = std::map<std::string, std::string>;

  /// `inputs` is all that goes into it but headers. Waits while another process has the entry.
  CacheEntry(fs::path binary, std::string inputs);

  const fs::path& binary() const { return binary_; }
  std::optional<std::string> companion(const std::string& extension) const;

  /// Whether the entry is whole, and made from what the source, its headers and the tools are now.
  bool is_current() const;
  /// Those that another entry, which has just been used, was made from.
  static std::vector<std::string> headers_of(const fs::path& binary);
  /// Comes before the compiler starts.
  void forget();
  /// If a header has been saved since forget(), the binary serves this once.
  void keep(const std::string& binary, const Companions& companions,
            const std::vector<std::string>& headers) const;

 private:
  std::string stamp(const std::vector<std::string>& files) const;
  bool was_saved_meanwhile(const std::string& header) const;

  fs::path binary_;
  fs::path folder_;
  Descriptor lock_;
  std::string inputs_;
  timespec started_{};
};

/// The files that a compiler's -MMD lists.
std::vector<std::string> dependencies_in(std::string rule);

/// For notes in a cache, none of which is worth failing for. One that is missing is empty.
std::string recall(const fs::path& file);
void remember(const fs::path& file, const std::string& text);

}  // namespace warpcamp
