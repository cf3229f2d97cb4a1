#include "student/saves.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

namespace warpcamp {
namespace {

// Editors keep locks and drafts beside a file, under names such as .#saxpy.cu.
bool is_source_name(const fs::path& path) {
  constexpr std::array extensions = {".cu", ".cuh", ".h", ".hpp", ".py", ".f90"};
  return !path.filename().string().starts_with('.') &&
         std::ranges::count(extensions, path.extension().string()) > 0;
}

}  // namespace

Saves::Saves(fs::path folder)
    : folder_(std::move(folder)), last_seen_(look()), reported_(last_seen_) {}

Saves::Versions Saves::look() const {
  Versions versions;
  for (const fs::path& path : entries_of(folder_)) {
    if (!is_source_name(path)) continue;
    try {
      Version version{fs::last_write_time(path), read_file(path)};
      versions.emplace(path, std::move(version));
    } catch (const std::runtime_error&) {
      continue;  // It is being replaced, and the next look will find it.
    }
  }
  return versions;
}

std::vector<fs::path> Saves::poll() {
  const Versions earlier = std::exchange(last_seen_, look());
  std::vector<fs::path> saved;
  for (const auto& [path, version] : last_seen_) {
    const bool has_settled = earlier.contains(path) && earlier.at(path) == version;
    if (!has_settled || reported_[path] == version) continue;
    reported_[path] = version;
    saved.push_back(path);
  }
  return saved;
}

}  // namespace warpcamp
