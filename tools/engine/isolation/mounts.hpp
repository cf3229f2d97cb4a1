// The part of the file system that a sandbox has, as bubblewrap's options.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace warpcamp {

/// Everything keeps the path that it has outside. Of two rules that cover a file, the one for the
/// deeper path holds: a course can be hidden inside /usr, and its toolchain shown inside that.
/// Paths that do not exist are ignored.
class Mounts {
 public:
  void show(const fs::path& path) { add(path, Kind::shown); }
  void allow_writing(const fs::path& path) { add(path, Kind::writable); }
  void hide(const fs::path& path) { add(path, Kind::hidden); }

  /// Adds a /proc, a /dev, and a /tmp and /dev/shm that share `scratch_bytes` between them.
  std::vector<std::string> options(std::size_t scratch_bytes, bool with_gpus) const;

 private:
  enum class Kind { link, shown, writable, hidden };  // For one path, the later one holds.

  void add(const fs::path& path, Kind kind);

  std::map<fs::path, Kind> rules_;
};

}  // namespace warpcamp
