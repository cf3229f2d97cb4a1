#include "instructor/grading/out_folder.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "instructor/grading/result.hpp"

namespace warpcamp {

void adopt_results(const Batch& batch, const std::vector<Staged>& staged) {
  auto files = entries_of(batch.result_of({}).parent_path());
  std::ranges::stable_sort(files, std::greater{},
                           [](const fs::path& file) { return fs::last_write_time(file); });
  for (const fs::path& file : files) {
    const auto result = load_result(file, 1);
    if (!result) continue;
    // It does not say under which limits it was made, so one that met a limit is made again.
    const bool stands = std::ranges::none_of(result->findings, [](const std::string& name) {
      return kind_named(name) == Kind::resource_limit || kind_named(name) == Kind::timeout;
    });
    std::map<std::string, fs::path> copies;
    for (const fs::path& copy : entries_of(batch.files_of(file.stem())))
      copies[copy.filename()] = copy;
    const std::string contents = contents_digest(copies);
    for (const Staged& each : staged) {
      const fs::path renamed = batch.result_of(each.key);
      if (each.contents == contents && stands && !fs::exists(renamed))
        save_result(renamed, *result);
    }
    // Or it would be adopted once more, after a change to the lab or the limits.
    if (std::ranges::count(staged, contents, &Staged::contents) > 0) fs::remove(file);
  }
}

void complete_from_state(Grade& grade, const std::string& lab, const fs::path& folder) {
  const std::string number = " (" + grade.id + ')';
  grade.name = grade.student.substr(
      0, grade.student.size() - (grade.student.ends_with(number) ? number.size() : 0));
  if (!grade.id.empty())
    grade.origin = contains(grade.file, "_assignsubmission_") ? Origin::moodle : Origin::canvas;
  Part& part = grade.parts.emplace_back(Part{.late = grade.late, .file = grade.file});
  // The student's latest copy: its folder has the feedback's name, and a digest after that.
  const std::string slug = fs::path(grade.feedback).stem();
  for (const fs::path& copy : entries_of(folder / "state/files")) {
    const std::string key = copy.filename();
    if (grade.file.empty() || key.substr(0, key.rfind('-')) != slug) continue;
    if (part.copy.empty() ||
        fs::last_write_time(copy) > fs::last_write_time((folder / part.copy).parent_path()))
      part.copy = fs::path("state/files") / key / (lab + ".cu");
  }
  if (part.copy.empty()) part.notes = grade.notes;
}

void remove_renamed_feedback(const fs::path& folder, const Grades& earlier, const Grades& grades) {
  for (const Grade& old : earlier.students) {
    if (std::ranges::count(grades.students, old.feedback, &Grade::feedback) == 0 &&
        fs::path(old.feedback).extension() == ".txt") {
      fs::remove(folder / "feedback" / fs::path(old.feedback).filename());
    }
  }
}

}  // namespace warpcamp
