#include "instructor/grading/out_folder.hpp"

#include <algorithm>
#include <tuple>

#include "instructor/grading/names.hpp"

namespace warpcamp {
namespace {

Answer kept_answer(const Part& part, const fs::path& folder) {
  Answer answer{
      .late = part.late, .is_missing = part.is_missing, .file = part.file, .notes = part.notes};
  if (part.copy.empty()) return answer;
  answer.source = folder / part.copy;
  answer.extension = extension_or_cuda(answer.source);
  for (const fs::path& file : entries_of(answer.source.parent_path())) {
    if (file != answer.source) answer.headers[file.filename()] = file;
  }
  return answer;
}

Submission* sent_again_by(const Grade& old, std::vector<Submission>& sent, const Grades& earlier) {
  const auto is_same = [](const auto& a, const auto& b) {
    return a.origin == b.origin && a.id == b.id && (!a.id.empty() || a.name == b.name);
  };
  const auto same =
      std::ranges::find_if(sent, [&](const Submission& each) { return is_same(each, old); });
  if (same != sent.end()) return &*same;
  // A file that came by e-mail has only a name, which has to be one student's alone.
  const auto has_name = [&](const auto& each) { return are_same_name(each.name, old.name); };
  const auto named = std::ranges::find_if(sent, has_name);
  const bool is_certain = std::ranges::count_if(sent, has_name) == 1 &&
                          named->origin == Origin::plain &&
                          std::ranges::count_if(earlier.students, has_name) == 1;
  if (!is_certain) return nullptr;
  std::tie(named->name, named->id, named->origin) = std::tie(old.name, old.id, old.origin);
  return &*named;
}

}  // namespace

void keep_earlier_students(Class& found, const Grades& earlier, const fs::path& folder) {
  std::vector<Submission> others;
  for (const Grade& old : earlier.students) {
    if (old.parts.empty()) continue;
    Submission kept{.name = old.name, .id = old.id, .origin = old.origin};
    for (const Part& part : old.parts) kept.answers.push_back(kept_answer(part, folder));
    Submission* again = sent_again_by(old, found.submissions, earlier);
    if (again == nullptr) others.push_back(kept);
    for (std::size_t lab = 0; again != nullptr && lab < again->answers.size(); ++lab) {
      if (again->answers[lab].is_missing && !kept.answers.at(lab).source.empty())
        again->answers[lab] = kept.answers[lab];
    }
  }
  found.submissions.insert(found.submissions.end(), others.begin(), others.end());
  std::ranges::sort(found.submissions, {}, [](const Submission& each) {
    return std::tie(each.name, each.id, each.origin);
  });
  name_uniquely(found.submissions);
}

}  // namespace warpcamp
