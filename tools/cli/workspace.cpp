#include "cli/workspace.hpp"

#include <fmt/chrono.h>

#include <ctime>

#include "cli/installation.hpp"

namespace warpcamp::cli {

Workspace::Workspace(const std::string& folder)
    : folder_(folder.empty() ? default_workspace() : fs::absolute(folder)) {}

bool Workspace::open(const Lab& lab) const {
  const Descriptor lock = lock_file(cache() / "workspace.lock");
  if (fs::exists(fs::symlink_status(file_for(lab)))) return false;
  write_file(file_for(lab), read_file(lab.starter().source));
  return true;
}

fs::path backup_path(const fs::path& workspace, const fs::path& file) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  const std::string dated = fmt::format("{}-{:%Y-%m-%d-%H%M%S}", file.stem().string(), local);
  for (int copy = 1;; ++copy) {
    const std::string name = copy == 1 ? dated : fmt::format("{}_{}", dated, copy);
    fs::path path = workspace / "backups" / (name + file.extension().string());
    if (!fs::exists(fs::symlink_status(path))) return path;
  }
}

}  // namespace warpcamp::cli
