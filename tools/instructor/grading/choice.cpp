#include "instructor/grading/submissions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>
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

std::string without_spaces(std::string text) {
  std::erase_if(text, [](unsigned char each) { return each <= ' ' || each > '~'; });
  return text;
}

// The lab whose header it includes and whose function it defines, if there is one.
std::string lab_meant_by(const std::string& code) {
  constexpr std::string_view directive = "#include\"";
  for (auto at = code.find(directive); at != code.npos; at = code.find(directive, at + 1)) {
    const auto first = at + directive.size();
    std::string id = code.substr(first, code.find('.', first) - first);
    std::string function = id;
    std::ranges::replace(function, '-', '_');
    if (contains(code, "lab::" + function)) return id;
  }
  return {};
}

bool is_named_after(const fs::path& name, const std::string& id) {
  return name_key(name.stem().string()) == name_key(id) ||
         name_key(version_of(name).stem) == name_key(id);
}

// The files of a lab and of its steps all define one function, so only their names tell them apart.
std::string other_step_named(const fs::path& name, const Lab& lab) {
  std::vector<std::string> ids;
  ids.reserve(lab.steps.size() + lab.ways.size() + 1);
  for (const Step& step : lab.steps) ids.push_back(lab.id_of(step));
  // A lab takes the file of any of its ways, and a way takes one with the lab's own name.
  for (const Way& way : lab.is_base() ? std::vector<Way>() : lab.ways)
    ids.push_back(lab.id_of(way));
  if (!lab.way) ids.push_back(lab.base());
  const auto named =
      std::ranges::find_if(ids, [&](const auto& id) { return is_named_after(name, id); });
  return named == ids.end() || is_named_after(name, lab.id) ? "" : *named;
}

bool defines(const std::string& text, const std::string& function, const std::string& extension) {
  const std::string code = without_spaces(text);
  if (extension == ".py") return contains(code, "def" + function + '(');
  if (extension == ".f90")
    return strcasestr(code.c_str(), ("subroutine" + function + '(').c_str()) != nullptr;
  return contains(text, "lab::" + function) ||
         (contains(text, "namespace lab") && contains(text, function));
}

/// `reasons` gets why a file is no answer to this lab, by its name.
std::vector<Candidate> candidates_among(const std::vector<StudentFile>& files, const Lab& lab,
                                        std::map<fs::path, std::string>& reasons) {
  std::set starters = {without_spaces(starter_text(lab))};
  for (const Way& way : lab.ways) starters.insert(without_spaces(starter_text(lab.at(way))));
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
    const std::string extension = answer_extension(name);
    const bool has_function = defines(text, lab.function(), extension);
    const bool has_labs_name = !extension.empty() && is_named_after(name, lab.id);
    if (extension != lab.extension && !has_function) continue;
    if (!lab.takes(extension)) reasons[name] = "in another language";
    const std::string code = without_spaces(text);
    if (starters.contains(code) && !(lab.step && code.empty()))
      reasons[name] = "the untouched starter";
    if (const std::string other = other_step_named(name, lab); !other.empty())
      reasons[name] = "for " + other;
    if (const std::string other = lab_meant_by(code); !has_function && !other.empty())
      reasons[name] = "for " + one_line(other, 40);
    if (reasons.contains(name)) continue;
    candidates.push_back({&file, has_labs_name, has_function, digest_of(text)});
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
                 Answer& answer) {
  std::ranges::stable_sort(files, {}, &StudentFile::attachment);
  for (const StudentFile& file : files) {
    const fs::path& name = file.own_name;
    if (!is_header_name(name) || file.upload.content.empty()) continue;
    if (name.parent_path() != source.own_name.parent_path()) continue;
    constexpr std::size_t longest_name = 200;
    if (name.filename().string().size() > longest_name) continue;
    answer.headers[name.filename()] = file.upload.content;
    if (file.attachment == 0) continue;  // Only Canvas renames a second upload.
    answer.headers[version_of(name).stem + name.extension().string()] = file.upload.content;
  }
  answer.headers.erase(lab.base() + ".hpp");
}

}  // namespace

Answer choose_answer(const std::vector<StudentFile>& files, const Lab& lab,
                     const std::string& student) {
  Answer answer;
  auto& notes = answer.notes;
  answer.late = std::ranges::any_of(files, &StudentFile::late);
  std::map<fs::path, std::string> reasons;
  const auto candidates = candidates_among(files, lab, reasons);
  if (candidates.empty()) {
    std::vector<std::string> names;
    for (const StudentFile& file : files) {
      const std::string& problem =
          reasons.contains(file.own_name) ? reasons[file.own_name] : file.upload.problem;
      names.push_back(shown_name(file) + (problem.empty() ? "" : " (" + problem + ')'));
    }
    const std::string lacking = reasons.empty() ? lab.extension + " file" : "answer to " + lab.id;
    notes.push_back(files.empty()
                        ? "Nothing was handed in."
                        : fmt::format("There is no {}, only {}.", lacking, few_of(names)));
    answer.is_missing = true;
    return answer;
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
    notes.push_back(fmt::format("It is not clear which file to grade: {}, {}. Name one {}.", name,
                                few_of(rivals), lab.file_name()));
    return answer;
  }
  answer.file = one_line(chosen.upload.name.string());
  answer.late = chosen.late;
  if (!chosen.upload.problem.empty()) {
    notes.push_back(fmt::format("{} was refused: {}.", name, chosen.upload.problem));
    return answer;
  }
  answer.source = chosen.upload.content;
  answer.extension = extension_or_cuda(chosen.own_name);
  add_headers(files, chosen, lab, answer);
  if (!others.empty()) {
    notes.push_back(fmt::format("Graded {}, and not {}.", name, few_of(others)));
  } else if (!best.is_named_right && chosen.own_name.stem() != student) {
    notes.push_back(fmt::format("Graded {}, as there is no {}.", name, lab.file_name()));
  }
  return answer;
}

}  // namespace warpcamp
