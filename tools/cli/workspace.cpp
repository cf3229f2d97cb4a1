#include "cli/workspace.hpp"

#include "cli/installation.hpp"

namespace warpcamp::cli {

Workspace::Workspace(const std::string& folder)
    : folder_(folder.empty() ? course_folder() / "work" : fs::absolute(folder)) {}

bool Workspace::open(const Lab& lab) const {
  const Descriptor lock = lock_file(cache() / "workspace.lock");
  if (fs::exists(fs::symlink_status(file_for(lab)))) return false;
  write_file(file_for(lab), read_file(lab.starter().source));
  return true;
}

}  // namespace warpcamp::cli
