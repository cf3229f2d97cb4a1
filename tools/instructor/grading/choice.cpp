#include "instructor/grading/submissions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/text/digest.hpp"
#include "instructor/grading/names.hpp"

namespace warpcamp {
namespace {

struct Version {
  std::string stem;
  int copy = 0;
};

// Canvas turns a second saxpy.cu into saxpy-1.cu, and a browser into "saxpy (1).cu".
Version version_of(const fs::path& name) {
  const std::string stem = name.stem();
  const bool in_brackets = stem.ends_with(')');
  const auto mark = stem.rfind(in_brackets ? '(' : '-');
  if (mark == std::string::npos) return {stem};
  const std::string digits = stem.substr(mark + 1, stem.size() - mark - (in_brackets ? 2 : 1));
  if (!is_number(digits) || digits.size() > 3) return {stem};
  return {std::string(trimmed(stem.substr(0, mark))), std::stoi(digits)};
}

struct Candidate {
  const StudentFile* file;
  bool is_named_right;
  bool has_function;
  std::string digest;  ///< of its text, if that can be read

  // A file that cannot be read competes too: an older one must not be graded in its place.
  auto rank() const {
    const auto depth = std::distance(file->own_name.begin(), file->own_name.end());
    return std::tuple(is_named_right, is_named_right || has_function,
                      extension_of(file->own_name) == ".cu", file->attachment, -depth,
                      version_of(file->own_name).copy);
  }
};

std::vector<Candidate> candidates_among(const std::vector<StudentFile>& files, const Lab& lab) {
  const std::string function = lab.function();
  std::vector<Candidate> candidates;
  for (const StudentFile& file : files) {
    const fs::path& name = file.own_name;
    if (is_header_name(name) || is_archive_name(name)) continue;
    std::string text;
    try {
      if (!file.upload.content.empty()) text = read_file(file.upload.content);
    } catch (const Refusal&) {
      text.clear();  // If it is chosen, reading it fails again, and that is reported.
    }
    const bool has_function = contains(text, "lab::" + function) ||
                              (contains(text, "namespace lab") && contains(text, function));
    const bool is_cuda = extension_of(name) == ".cu";
    const bool has_labs_name = name_key(name.stem().string()) == name_key(lab.id) ||
                               name_key(version_of(name).stem) == name_key(lab.id);
    if (!is_cuda && !has_function) continue;
    candidates.push_back({&file, is_cuda && has_labs_name, has_function, digest_of(text)});
  }
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::rank);
  return candidates;
}

std::string few_of(std::vector<std::string> names) {
  constexpr std::size_t most = 5;
  if (names.size() > most) {
    const std::string more = fmt::format("and {} more", names.size() - most);
    names.resize(most);
    names.push_back(more);
  }
  return join(names, ", ");
}

std::string shown_name(const StudentFile& file) { return one_line(file.own_name.string(), 100); }

void add_headers(std::vector<StudentFile> files, const StudentFile& source, const Lab& lab,
                 Submission& submission) {
  std::ranges::stable_sort(files, {}, &StudentFile::attachment);
  for (const StudentFile& file : files) {
    const fs::path& name = file.own_name;
    if (!is_header_name(name) || file.upload.content.empty()) continue;
    if (name.parent_path() != source.own_name.parent_path()) continue;
    constexpr std::size_t longest_name = 200;
    if (name.filename().string().size() > longest_name) continue;
    submission.headers[name.filename()] = file.upload.content;
    if (submission.origin != Origin::canvas) continue;
    submission.headers[version_of(name).stem + name.extension().string()] = file.upload.content;
  }
  submission.headers.erase(lab.id + ".hpp");
}

}  // namespace

void choose_student_file(const std::vector<StudentFile>& files, const Lab& lab,
                         Submission& submission) {
  auto& notes = submission.notes;
  submission.late = std::ranges::any_of(files, &StudentFile::late);
  const auto candidates = candidates_among(files, lab);
  if (candidates.empty()) {
    std::vector<std::string> names;
    for (const StudentFile& file : files) {
      const std::string& problem = file.upload.problem;
      names.push_back(shown_name(file) + (problem.empty() ? "" : " (" + problem + ')'));
    }
    notes.push_back(files.empty() ? "Nothing was handed in."
                                  : "There is no .cu file, only " + few_of(names) + '.');
    return;
  }

  const Candidate& best = candidates.front();
  std::vector<std::string> rivals;
  std::vector<std::string> others;
  for (const Candidate& other : candidates) {
    if (&other == &best) continue;
    const bool is_rival = other.rank() == best.rank() && other.digest != best.digest;
    (is_rival ? rivals : others).push_back(shown_name(*other.file));
  }
  const StudentFile& chosen = *best.file;
  const std::string name = shown_name(chosen);
  if (!rivals.empty()) {
    notes.push_back(fmt::format("It is not clear which file to grade: {}, {}. Name one {}.cu.",
                                name, few_of(rivals), lab.id));
    return;
  }
  submission.file = one_line(chosen.upload.name.string());
  submission.late = chosen.late;
  if (!chosen.upload.problem.empty()) {
    notes.push_back(fmt::format("{} was refused: {}.", name, chosen.upload.problem));
    return;
  }
  submission.source = chosen.upload.content;
  add_headers(files, chosen, lab, submission);
  if (!others.empty()) {
    notes.push_back(fmt::format("Graded {}, and not {}.", name, few_of(others)));
  } else if (!best.is_named_right && chosen.own_name.stem() != submission.name) {
    notes.push_back(fmt::format("Graded {}, as there is no {}.cu.", name, lab.id));
  }
}

}  // namespace warpcamp
