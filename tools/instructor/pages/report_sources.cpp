#include "instructor/pages/report_sources.hpp"

#include <algorithm>
#include <iterator>

namespace warpcamp {
namespace {

// A student's folder may be closed to us, which is no reason to stop.
bool can_see_file(const fs::path& path) {
  std::error_code closed;
  return fs::exists(path, closed);
}

std::vector<fs::path> visible_subfolders(const fs::path& folder) {
  auto entries = entries_of(folder);
  std::erase_if(entries, [](const fs::path& entry) {
    std::error_code closed;
    const std::string name = entry.filename();
    return name.starts_with('.') || name == "__MACOSX" || !fs::is_directory(entry, closed);
  });
  return entries;
}

struct SortedFolders {
  std::vector<fs::path> workspaces;
  std::vector<fs::path> graded;
  std::vector<fs::path> others;

  void search(const fs::path& folder, int depth) {
    if (can_see_file(progress_path(folder))) {
      workspaces.push_back(folder);
      if (depth > 0) return;
    }
    if (can_see_file(folder / grades_file_name)) {
      graded.push_back(folder);
      if (depth > 0) return;
    }
    others.push_back(folder);
    if (depth == deepest_report_source) return;
    // Links are followed only from the top, where an instructor may have gathered them.
    for (const fs::path& inner : visible_subfolders(folder)) {
      if (depth == 0 || !fs::is_symlink(inner)) search(inner, depth + 1);
    }
  }
};

std::ptrdiff_t count_in(const std::vector<fs::path>& paths, const fs::path& folder) {
  return std::ranges::count_if(paths,
                               [&](const fs::path& path) { return is_within(path, folder); });
}

// The folder that holds one for each student: the deepest in which their workspaces part ways.
fs::path class_folder(const fs::path& top, const std::vector<fs::path>& workspaces) {
  if (workspaces.size() < 2) return top;
  fs::path folder = workspaces.front();
  while (count_in(workspaces, folder) < std::ssize(workspaces)) folder = folder.parent_path();
  return folder;
}

StudentWork read_work(const std::string& student, const fs::path& workspace) {
  try {
    return {student, read_progress(workspace)};
  } catch (const Refusal& refusal) {
    return {.student = student, .problem = refusal.what()};
  }
}

std::vector<StudentWork> read_students(const fs::path& top, const std::vector<fs::path>& workspaces,
                                       const std::vector<fs::path>& accounted_for) {
  std::vector<StudentWork> students;
  if (workspaces.empty()) return students;
  if (workspaces.front() == top) students.push_back(read_work(top.filename(), top));
  if (workspaces == std::vector{top}) return students;

  const fs::path parent = class_folder(top, workspaces);
  for (const fs::path& home : visible_subfolders(parent)) {
    const auto count = count_in(workspaces, home);
    if (count == 0 && count_in(accounted_for, home) == 0) {
      students.push_back({.student = home.filename(),
                          .problem = "No workspace with progress can be seen in this folder."});
    }
    for (const fs::path& workspace : workspaces) {
      if (!is_within(workspace, home)) continue;
      students.push_back(
          read_work((count == 1 ? home : workspace).lexically_relative(parent), workspace));
    }
  }
  return students;
}

void add_runs(const std::string& name, const fs::path& folder, std::vector<BenchRun>& runs) {
  for (BenchResult& result : read_bench_results(folder)) {
    auto run = std::ranges::find_if(runs, [&](const BenchRun& known) {
      return known.folder == name && known.results.front().gpu == result.gpu;
    });
    if (run == runs.end()) run = runs.insert(run, {name});
    run->results.push_back(std::move(result));
  }
}

}  // namespace

ReportSources find_report_sources(const fs::path& folder) {
  const fs::path top = fs::canonical(folder);
  const auto name_of = [&](const fs::path& inner) {
    return inner == top ? "" : inner.lexically_relative(top).string();
  };
  SortedFolders found;
  found.search(top, 0);
  // What lies beside a student's workspace is theirs, not the instructor's.
  const auto is_students = [&](const fs::path& inner) {
    return inner != top &&
           count_in(found.workspaces, top / *inner.lexically_relative(top).begin()) > 0;
  };

  ReportSources sources;
  std::vector<fs::path> accounted_for = found.graded;
  for (const fs::path& inner : found.graded) {
    if (!is_students(inner)) sources.graded.push_back({name_of(inner), load_grades(inner)});
  }
  for (const fs::path& inner : found.others) {
    const std::size_t before = sources.runs.size();
    if (!is_students(inner)) add_runs(name_of(inner), inner, sources.runs);
    if (sources.runs.size() > before) accounted_for.push_back(inner);
  }
  sources.students = read_students(top, found.workspaces, accounted_for);
  return sources;
}

}  // namespace warpcamp
