// Files that compile to the same kernels, whatever their names, comments and layout.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "engine/build/compiler.hpp"

namespace warpcamp {

struct Fingerprint {
  std::string digest;  ///< empty for a file with no kernel, or one that does not compile
  std::size_t instructions = 0;
};

Fingerprint fingerprint_of_ptx(const std::string& ptx);

/// Of unoptimised code, which keeps more of how it was written.
Fingerprint fingerprint_of(const Lab& lab, const Implementation& file, const fs::path& cache,
                           const Sandbox* sandbox = nullptr);

using Fingerprints = std::map<std::string, Fingerprint>;  ///< by whose they are

/// The starter's, the solution's and the rungs'.
Fingerprints public_fingerprints(const Lab& lab, const fs::path& cache);

/// A sentence for each group of students with one fingerprint, the least likely by chance first.
/// Groups that are too large to mean anything, and the starter's kernels, are left out.
std::vector<std::string> likely_copies(const Fingerprints& students, const Fingerprints& published);

}  // namespace warpcamp
