#include "student/workspace.hpp"

#include "engine/build/installation.hpp"

namespace warpcamp {

Workspace::Workspace(const std::string& folder)
    : folder_(folder.empty() ? default_workspace() : fs::absolute(folder)) {}

bool Workspace::open(const Lab& lab, const std::string& code) const {
  const Descriptor lock = lock_file(cache() / "workspace.lock");
  const fs::path file = file_for(lab);
  if (fs::exists(fs::symlink_status(file))) return false;

  const fs::path draft = cache() / "starter.cu";
  write_file(draft, code);
  // An editor that saves by renaming takes the file away for a moment. A link, unlike a rename,
  // cannot replace what it then puts back; nor can a copy, where the file system has no links.
  std::error_code not_linked;
  fs::create_hard_link(draft, file, not_linked);
  const bool created = !not_linked || fs::copy_file(draft, file, fs::copy_options::skip_existing);
  fs::remove(draft);
  return created;
}

std::optional<fs::path> Workspace::reset(const Lab& lab, const std::string& code) const {
  return replace(lab, code, code);
}

std::optional<fs::path> Workspace::save_cell(const Lab& lab, const std::string& code) const {
  const fs::path last_cell = cache() / "cells" / file_for(lab).filename();
  // A new notebook starts from the starter, and the one that had the last cell may be gone.
  if (code == starter_text(lab)) return reset(lab, code);
  auto backup = replace(lab, code, fs::exists(last_cell) ? read_file(last_cell) : code);
  write_file(last_cell, code);
  return backup;
}

bool Workspace::save(const Lab& lab, const std::string& code, const std::string& expected) const {
  const Descriptor lock = lock_file(cache() / "workspace.lock");
  const fs::path file = fs::weakly_canonical(file_for(lab));
  // The slow part comes first, which leaves another editor next to no time to come between.
  const Leftover draft(file.parent_path() / ('.' + lab.file_name() + ".saving"));
  write_file(draft.path(), code);
  if (fs::exists(file)) {
    fs::permissions(draft.path(), fs::status(file).permissions());
    if (read_file(file) != expected) return false;
  }
  fs::rename(draft.path(), file);
  return true;
}

fs::path Workspace::back_up(const Lab& lab, const std::string& code) const {
  const Descriptor lock = lock_file(cache() / "workspace.lock");
  fs::path backup = backup_path(folder_, file_for(lab));
  write_file(backup, code);
  return backup;
}

std::optional<fs::path> Workspace::replace(const Lab& lab, const std::string& code,
                                           const std::string& expendable) const {
  open(lab, code);
  const Descriptor lock = lock_file(cache() / "workspace.lock");
  const std::string work = read_file(file_for(lab));
  if (work == code) return {};
  std::optional<fs::path> backup;
  // The backup is on the disk before the file is touched.
  if (work != expendable && work != starter_text(lab))
    write_file(backup.emplace(backup_path(folder_, file_for(lab))), work);
  write_file(file_for(lab), code);
  return backup;
}

}  // namespace warpcamp
