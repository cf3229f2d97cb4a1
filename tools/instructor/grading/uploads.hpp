// Lists the files in a folder or an archive that others have filled.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace warpcamp {

struct Upload {
  fs::path name;  ///< relative; never used to open anything
  bool is_folder = false;
  fs::path content;     ///< where it can be read, if it may be source code or an archive
  std::string problem;  ///< why such a file cannot be read, as in "it is a link"
};

struct UploadLimits {
  std::uint64_t megabytes;  ///< of an archive, and of its files together
  std::size_t entries;
};

inline constexpr UploadLimits class_limits{4096, 100'000};
inline constexpr UploadLimits student_limits{64, 2'000};

/// The launcher, by which a copy of the course is known.
inline constexpr const char* course_marker = "warpcamp";

/// In lower case, with the dot.
std::string extension_of(const fs::path& name);

bool is_archive_name(const fs::path& name);
bool is_header_name(const fs::path& name);

/// __MACOSX, .DS_Store, .git and the like, and all that is in them.
bool is_clutter(const fs::path& name);

/// Follows no links, and leaves out the folder `except`. Throws a Refusal past the limits.
std::vector<Upload> list_folder(const fs::path& folder, const fs::path& except);

/// Unpacks what may be needed into `store`, under names of our own. Throws a Refusal, whose message
/// is a clause about "it", if it is damaged, past the limits, or has an entry that leaves its
/// folder.
std::vector<Upload> list_archive(const fs::path& file, const UploadLimits& limits,
                                 const fs::path& store);

}  // namespace warpcamp
