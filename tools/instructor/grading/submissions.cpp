#include "instructor/grading/submissions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <regex>
#include <set>
#include <tuple>

#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/text/digest.hpp"
#include "instructor/grading/names.hpp"

namespace warpcamp {
namespace {

/// What the first part of an upload's path says.
struct Label {
  std::string name;
  std::string id;
  Origin origin = Origin::plain;
  std::string rest;  ///< the student's own name for the file
  std::uint64_t attachment = 0;
  bool late = false;
};

// Full Name_participant_assignsubmission_file[_name of the file]
std::optional<Label> moodle_label(const std::string& text) {
  constexpr std::string_view marker = "_assignsubmission_";
  const auto at = text.find(marker);
  if (at == std::string::npos) return {};
  const auto before_id = text.substr(0, at).rfind('_');
  const std::string id = text.substr(before_id + 1, at - before_id - 1);
  if (before_id == std::string::npos || !is_number(id)) return {};
  const auto after = text.find('_', at + marker.size());
  return Label{text.substr(0, before_id), id, Origin::moodle,
               after == std::string::npos ? "" : text.substr(after + 1)};
}

// [LATE_]anon_code_attachment_name of the file, where marking is anonymous
std::optional<Label> anonymous_label(const std::string& text) {
  static const std::regex form(R"((LATE_)?anon_(LATE_)?([A-Za-z0-9]{5})_(\d{1,19})_(.+))");
  std::smatch parts;
  if (text.size() > 300 || !std::regex_match(text, parts, form)) return {};
  return Label{"anon_" + parts.str(3), "",
               Origin::canvas,         parts[5],
               std::stoull(parts[4]),  parts[1].matched || parts[2].matched};
}

// name[_LATE]_user_attachment_name of the file, or name_user_text.html for a typed answer
std::optional<Label> canvas_label(const std::string& text) {
  const auto parts = split(text, '_');
  for (auto id = parts.begin() + 1; parts.end() - id >= 2; ++id) {
    const bool has_file = parts.end() - id > 2 && is_number(id[1]) && id[1].size() < 20;
    if (!is_number(*id) || (!has_file && id[1] != "text.html" && id[1] != "link.html")) continue;
    const bool late = id - parts.begin() > 1 && name_key(id[-1]) == "late";
    return Label{join({parts.begin(), late ? id - 1 : id}, "_"),
                 *id,
                 Origin::canvas,
                 join({id + (has_file ? 2 : 1), parts.end()}, "_"),
                 has_file ? std::stoull(id[1]) : 0,
                 late};
  }
  return {};
}

fs::path without_first(const fs::path& path) {
  fs::path rest;
  for (auto part = std::next(path.begin()); part != path.end(); ++part) rest /= *part;
  return rest;
}

bool is_in_folder(const Upload& upload) {
  return upload.is_folder || upload.name.has_parent_path();
}

std::optional<Label> label_of(const Upload& upload) {
  const std::string first = *upload.name.begin();
  if (auto label = moodle_label(first)) return label;
  if (is_in_folder(upload)) return Label{first};
  if (auto label = anonymous_label(first)) return label;
  if (auto label = canvas_label(first)) return label;
  const bool is_work = !answer_extension(first).empty() || is_archive_name(first);
  // A link may stand for a student's folder.
  if (!is_work && (upload.name.has_extension() || upload.problem.empty())) return {};
  fs::path stem = upload.name.stem();
  if (extension_of(stem) == ".tar") stem = stem.stem();
  return Label{.name = stem, .rest = first};
}

bool is_labs_file(const fs::path& name, const std::vector<Lab>& labs) {
  return std::ranges::any_of(labs, [&](const Lab& lab) {
    return fs::path(name).replace_extension() == lab.file_stem() && !answer_extension(name).empty();
  });
}

// As for a regrade: files that are named after labs, and nothing that is named after a student.
bool are_one_students(const std::vector<Upload>& uploads, const std::vector<Lab>& labs) {
  const auto is_for_lab = [&](const Upload& each) { return is_labs_file(each.name, labs); };
  return std::ranges::any_of(uploads, is_for_lab) &&
         std::ranges::all_of(
             uploads, [&](const Upload& each) { return is_for_lab(each) || !label_of(each); });
}

fs::path owner_of(const fs::path& own_files) {
  const fs::path place = fs::canonical(own_files);
  if (fs::is_directory(place)) return place.filename();
  return is_archive_name(place) ? place.stem() : place.parent_path().filename();
}

// Zipping a folder puts everything inside one more, which is not a student's.
bool is_wrapped(const std::vector<Upload>& uploads, const std::vector<Lab>& labs,
                bool from_archive) {
  const fs::path outer = *uploads.front().name.begin();
  if (moodle_label(outer)) return false;
  std::set<std::string> students;
  bool is_certain = false;
  for (Upload upload : uploads) {
    if (*upload.name.begin() != outer) return false;
    upload.name = without_first(upload.name);
    if (is_labs_file(upload.name, labs)) return false;
    const auto label = upload.name.empty() ? std::nullopt : label_of(upload);
    if (!label) continue;
    students.insert(label->name);
    is_certain |= label->origin != Origin::plain || (from_archive && is_in_folder(upload));
  }
  return is_certain || students.size() > 1;
}

std::vector<Upload> list_uploads(const fs::path& path, const fs::path& store,
                                 const fs::path& except) try {
  if (fs::is_directory(path)) return list_folder(path, except);
  if (!fs::is_regular_file(path)) throw misuse("there is no such file or folder");
  if (!answer_extension(path).empty()) return {{.name = path.filename(), .content = path}};
  return list_archive(path, class_limits, store / "class");
} catch (const Refusal& refusal) {
  throw Refusal(refusal.status,
                fmt::format("Cannot read {}: {}.", display_path(path), refusal.what()));
}

// A student's own archive is opened, but not the archives in that.
std::vector<StudentFile> with_archives_opened(const std::vector<StudentFile>& files,
                                              const fs::path& store,
                                              std::vector<std::string>& notes) {
  std::vector<StudentFile> opened;
  for (const StudentFile& file : files) {
    if (!is_archive_name(file.own_name) || file.upload.content.empty()) {
      opened.push_back(file);
      continue;
    }
    try {
      const fs::path folder = store / digest_of(file.upload.content);
      std::vector<Upload> inside = list_archive(file.upload.content, student_limits, folder);
      strip_course_copies(inside);
      for (Upload& inner : inside) {
        if (inner.is_folder || is_clutter(inner.name)) continue;
        const fs::path own_name = file.own_name / inner.name;
        inner.name = file.upload.name / inner.name;
        opened.push_back({inner, own_name, file.attachment, file.late});
      }
    } catch (const Refusal& refusal) {
      opened.push_back(file);
      notes.push_back(
          one_line(fmt::format("{} was refused: {}.", file.own_name.string(), refusal.what())));
    }
  }
  return opened;
}

}  // namespace

void name_uniquely(std::vector<Submission>& submissions) {
  constexpr std::size_t longest_slug = 80;
  std::map<std::string, int> namesakes;
  for (const Submission& each : submissions) ++namesakes[one_line(each.name)];
  std::set<std::string> students;
  std::set<std::string> slugs;
  for (Submission& each : submissions) {
    each.student = one_line(each.name);
    if (each.student.empty() || (namesakes[each.student] > 1 && !each.id.empty())) {
      each.student += (each.student.empty() ? "(" : " (") + each.id + ')';
    }
    const std::string mark = digest_of(each.name + '/' + each.id).substr(0, 8);
    if (!students.insert(each.student).second) each.student += " (" + mark + ')';
    each.slug = one_line(join(plain_words(each.name + ' ' + each.id), "-"), longest_slug);
    if (each.slug.empty() || !slugs.insert(each.slug).second) each.slug += '_' + mark;
  }
}

Class find_submissions(const fs::path& path, const std::vector<Lab>& labs, const fs::path& store,
                       const fs::path& except) {
  Class found;
  std::vector<Upload> uploads = list_uploads(path, store, except);
  if (std::erase_if(uploads, [](const Upload& upload) { return is_clutter(upload.name); }) > 0) {
    found.notes.emplace_back("Hidden files and __MACOSX folders were passed over.");
  }
  const std::set<fs::path> copies = strip_course_copies(uploads);

  const bool is_one_student = copies.contains("") || are_one_students(uploads, labs);
  for (Upload& upload : uploads) {
    if (is_one_student) upload.name = owner_of(path) / upload.name;
  }
  std::ranges::stable_sort(uploads, {}, &Upload::name);
  while (!uploads.empty() && !is_one_student && !copies.contains(uploads.front().name) &&
         is_wrapped(uploads, labs, !fs::is_directory(path))) {
    for (Upload& upload : uploads) upload.name = without_first(upload.name);
    std::erase_if(uploads, [](const Upload& upload) { return upload.name.empty(); });
  }

  std::map<std::tuple<std::string, std::string, Origin>, std::vector<StudentFile>> by_student;
  for (const Upload& upload : uploads) {
    const auto label = label_of(upload);
    if (!label) {
      found.notes.push_back(one_line(upload.name.string()) + " belongs to no student.");
      continue;
    }
    auto& files = by_student[{label->name, label->id, label->origin}];
    if (upload.is_folder) continue;
    const fs::path own_name =
        is_in_folder(upload) ? without_first(upload.name) : fs::path(label->rest);
    files.push_back({upload, own_name, label->attachment, label->late});
  }
  if (by_student.empty()) {
    throw misuse(display_path(path) +
                 " has no submissions. Give a download from Canvas or "
                 "Moodle, or one folder for each student.");
  }

  for (const auto& [who, files] : by_student) {
    Submission& submission = found.submissions.emplace_back();
    std::tie(submission.name, submission.id, submission.origin) = who;
    const auto is_theirs = [&](const fs::path& copy) {
      return copy.empty() || copy.filename() == submission.name;
    };
    if (submission.origin == Origin::plain && std::ranges::any_of(copies, is_theirs))
      submission.origin = Origin::clone;
    std::vector<std::string> notes;
    const std::vector<StudentFile> opened = with_archives_opened(files, store, notes);
    for (const Lab& lab : labs) {
      Answer& answer = submission.answers.emplace_back(choose_answer(opened, lab, submission.name));
      answer.notes.insert(answer.notes.begin(), notes.begin(), notes.end());
      answer.is_missing &= notes.empty();
    }
  }
  name_uniquely(found.submissions);
  return found;
}

}  // namespace warpcamp
