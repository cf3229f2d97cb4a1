#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/memory_file.hpp"

namespace warpcamp {

namespace fs = std::filesystem;

/// Throws a Refusal that names the file if it cannot be read, or is larger than any of ours may be.
std::string read_file(const fs::path& path);

/// The same for text that a user saved, in any encoding in which ASCII is itself. Throws
/// std::invalid_argument, with a clause about "it", for any other file.
std::string read_text(const fs::path& path);

/// After a crash or on a full disk the file is as it was, or complete: never half written.
void write_file(const fs::path& path, std::string_view content);

/// Sorted by name; none if there is no such folder.
std::vector<fs::path> entries_of(const fs::path& folder);
std::vector<fs::path> entries_of(const fs::path& folder, std::string_view extension);

/// Whether `path` is `folder` or lies under it, going by their names alone.
bool is_within(const fs::path& path, const fs::path& folder);

/// Relative to the current folder, if it is inside it.
std::string display_path(const fs::path& path);

/// ".cu", ".py" or ".f90", whatever the case of its own: a lab can be answered in CUDA, Python or
/// Fortran. Empty for any other file.
std::string answer_extension(const fs::path& file);

/// An answer with any other name is taken for CUDA.
inline std::string extension_or_cuda(const fs::path& file) {
  return answer_extension(file).empty() ? ".cu" : answer_extension(file);
}

/// An unused name in `folder` for a copy of `file`, such as backups/saxpy-2026-01-31-093000.cu.
fs::path backup_path(const fs::path& folder, const fs::path& file);

/// Keeps other processes and threads that lock the same path waiting, until it is destroyed.
Descriptor lock_file(const fs::path& path);

/// A file or folder that is removed with this object, or at Ctrl-C.
class Leftover {
 public:
  explicit Leftover(fs::path path);
  Leftover(const Leftover&) = delete;
  Leftover& operator=(const Leftover&) = delete;
  ~Leftover();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

class TemporaryFolder : public Leftover {
 public:
  static constexpr std::string_view prefix = "warpcamp-";  ///< of its name

  /// By default among the system's temporary files.
  explicit TemporaryFolder(const fs::path& parent = {}) : Leftover(make(parent)) {}

 private:
  static fs::path make(const fs::path& parent);
};

}  // namespace warpcamp
