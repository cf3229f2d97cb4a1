#include "instructor/handout/course_copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <span>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/course.hpp"

namespace warpcamp {
namespace {

constexpr auto program_parts = std::to_array<std::string_view>(
    {"warpcamp", "CMakeLists.txt", "environment.yml", "LICENSE", ".gitignore", ".gitattributes",
     ".dockerignore", "cmake", "containers", "include", "tools", "labs/CMakeLists.txt"});

constexpr auto student_pages = std::to_array<std::string_view>(
    {"browser.md", "browser.png", "collectives.md", "commands.md", "debugger.md", "estimate.md",
     "estimate.svg", "languages.md", "models.md", "own-programs.md", "results.md", "results.svg",
     "running.md", "simulator.md", "simulator-accuracy.md", "student-guide.md", "topics.md"});

constexpr auto lab_file_types =
    std::to_array<std::string_view>({".hpp", ".cuh", ".cpp", ".sh", ".png", ".svg"});
constexpr auto leftover_types =
    std::to_array<std::string_view>({".orig", ".rej", ".bak", ".tmp", ".swp"});

constexpr const char* handout_readme = R"(# Warpcamp

A CUDA bootcamp that checks your work. It says what is wrong with a kernel and on which line, and
how far a right one is from the hardware's limit. Without a GPU, it runs your code on a simulator.

```sh
./warpcamp          # sets itself up, opens the next lab and says which file to edit
./warpcamp check    # checks that file
./warpcamp hint     # when you are stuck
./warpcamp doctor   # when it does not start
```

It needs Linux or WSL2, and either CUDA 12.6 or later, or micromamba or conda to install the rest.
Your files are in `work/`. Hand in `work/NAME.cu`, under that name. If this is your own git
repository, that is `git add work`, `git commit` and `git push`.

This copy has no solutions, so `./warpcamp bench NAME` times your own file.

| Lab | |
| --- | --- |
)";

bool has_type(const fs::path& file, std::span<const std::string_view> types) {
  return std::ranges::count(types, file.extension().string()) > 0;
}

bool is_leftover(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with('#') || name.ends_with('~') ||
         has_type(path, leftover_types) || fs::is_symlink(path);
}

void add_tree(Bundle& bundle, const fs::path& path, const fs::path& course,
              bool (*wanted)(const fs::path&) = nullptr) {
  if (fs::is_regular_file(path) && (wanted == nullptr || wanted(path))) {
    bundle[path.lexically_relative(course)] = bundled_copy(path);
  }
  for (const fs::path& entry : entries_of(path)) {
    if (!is_leftover(entry)) add_tree(bundle, entry, course, wanted);
  }
}

bool may_be_handed_out(const fs::path& file) {
  return !file.filename().string().starts_with("solution");
}

bool is_header(const fs::path& file) {
  return may_be_handed_out(file) && (file.extension() == ".hpp" || file.extension() == ".cuh");
}

// Any other file of code may be an answer, so it takes the lab's word to hand it out.
bool is_for_students(const fs::path& file) {
  const fs::path name = file.filename();
  return name == "README.md" || name == "lab.json" || name == "caller.py" ||
         (may_be_handed_out(file) && has_type(file, lab_file_types));
}

void add_lab(Bundle& bundle, const Lab& lab, std::size_t hints_kept) {
  const fs::path place = lab.folder.lexically_relative(lab.course);
  for (const fs::path& entry : entries_of(lab.folder)) {
    if (!is_leftover(entry))
      add_tree(bundle, entry, lab.course, fs::is_directory(entry) ? is_header : is_for_students);
  }
  add_tree(bundle, lab.figures_folder(), lab.course);
  for (const std::string& name : lab.handout) {
    const fs::path path = (lab.folder / name).lexically_normal();
    if (is_within(path, lab.course / "labs")) {
      add_tree(bundle, path, lab.course, fs::is_directory(path) ? is_header : may_be_handed_out);
    }
  }
  for (const Lab& each : with_steps_and_ways({lab})) {
    if (!each.step) add_tree(bundle, each.starter().source, lab.course);
    bundle[each.lesson().lexically_relative(lab.course)].content =
        with_first_hints(read_file(each.lesson()), hints_kept);
  }
  if (!lab.vendor() || peer_is_an_answer(lab)) return;
  bundle[place / ("peer" + lab.extension)] = bundled_copy(lab.vendor()->source);
  for (const fs::path header : lab.handout_peer) {
    if (is_header(header)) {
      bundle[place / header.filename()] =
          bundled_copy(lab.vendor()->source.parent_path() / header.filename());
    }
  }
}

}  // namespace

bool peer_is_an_answer(const Lab& lab) {
  // One that calls no library, as when a lab is timed against its starter, is for the lab to judge.
  const bool check_would_take_it =
      !lab.peer_libraries.empty() &&
      std::ranges::find_first_of(lab.peer_libraries, lab.forbidden) == lab.peer_libraries.end();
  return lab.vendor() && (lab.handout_peer.empty() || check_would_take_it);
}

Bundle course_without_answers(const std::vector<Lab>& labs, std::size_t hints_kept) {
  Bundle bundle;
  for (const std::string_view part : program_parts)
    add_tree(bundle, course_folder() / part, course_folder());
  for (const std::string_view page : student_pages)
    add_tree(bundle, course_folder() / "docs" / page, course_folder());
  // Where the handout is a student's repository, their work is what it is for.
  replace_all(bundle[".gitignore"].content, "/work/\n",
              "/work/.cache/\n/work/.clangd\n/work/backups/\n/work/pictures/\n");
  std::string& readme = bundle["README.md"].content = handout_readme;
  std::vector<std::string> tracks;
  for (const Lab& lab : labs) {
    if (std::ranges::count(tracks, lab.track) == 0) tracks.push_back(lab.track);
    add_lab(bundle, lab, hints_kept);
    readme += fmt::format("| [{}]({}) | {} |\n", lab.id,
                          lab.lesson().lexically_relative(lab.course).string(), lab.title);
  }
  bundle["labs/course.json"].content =
      nlohmann::json{{"format", 1}, {"tracks", tracks}}.dump(2) + '\n';

  const auto shipped = [&](const fs::path& target) {
    const fs::path bare = target.has_filename() ? target : target.parent_path();
    const auto next = bundle.lower_bound(bare);
    return next != bundle.end() && std::ranges::mismatch(bare, next->first).in1 == bare.end();
  };
  for (auto& [path, file] : bundle) {
    if (path.extension() == ".md") file.content = without_dead_links(file.content, path, shipped);
  }
  return bundle;
}

}  // namespace warpcamp
