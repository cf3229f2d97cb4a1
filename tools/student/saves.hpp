#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace warpcamp {

/// Notices saves of the source files in a folder by reading them. Change notifications never come
/// on WSL2 mounts, NFS or some container binds, and times alone can be too coarse there.
class Saves {
 public:
  explicit Saves(fs::path folder);

  /// The files that are new or changed, and the same as at the last call: an editor may take
  /// several steps to save. One that is missing for a moment is no change.
  std::vector<fs::path> poll();

 private:
  struct Version {
    fs::file_time_type time;
    std::string content;

    bool operator==(const Version&) const = default;
  };
  using Versions = std::map<fs::path, Version>;

  Versions look() const;

  fs::path folder_;
  Versions last_seen_;
  Versions reported_;
};

}  // namespace warpcamp
