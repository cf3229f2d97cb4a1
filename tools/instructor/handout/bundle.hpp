// Files that are gathered in memory, so that nothing is written until all of them are known.
#pragma once

#include <map>
#include <string>

#include "common/files.hpp"

namespace warpcamp {

struct BundledFile {
  std::string content;
  bool executable = false;
};

/// By relative path.
using Bundle = std::map<fs::path, BundledFile>;

BundledFile bundled_copy(const fs::path& file);

/// Throws a Refusal unless `folder` is absent or empty. If writing fails, it is left empty.
void write_bundle(const Bundle& bundle, const fs::path& folder);

/// The bytes of a zip archive, which are the same for the same bundle.
std::string zipped(const Bundle& bundle);

}  // namespace warpcamp
