// Who handed in what, from a download of Canvas or Moodle, or from one folder or file a student.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/course/lab.hpp"
#include "instructor/grading/uploads.hpp"

namespace warpcamp {

/// `clone` is a student's copy of a handout, as GitHub Classroom names it.
enum class Origin { plain, canvas, moodle, clone };

/// What a student handed in for one lab.
struct Answer {
  bool late = false;
  bool is_missing = false;  ///< nothing is meant for this lab, as against nothing that can be used
  std::string file;         ///< the one to grade, as it is named among the submissions
  fs::path source;  ///< where it can be read; empty if there is none, and then a note says why
  std::string extension;                    ///< that says its language
  std::map<std::string, fs::path> headers;  ///< the student's own, from beside it
  std::vector<std::string> notes;
};

struct Submission {
  std::string student;  ///< the name, and the id as well if two students share it
  std::string name;
  std::string id;
  Origin origin = Origin::plain;
  std::string slug;             ///< unique, and safe as a file's name
  std::vector<Answer> answers;  ///< one for each lab
};

struct Class {
  std::vector<Submission> submissions;  ///< in the order of their names
  std::vector<std::string> notes;       ///< on what belongs to nobody
};

/// `path` is a folder, an archive or one file. What has to be unpacked goes into `store`, and the
/// folder `except` is passed over. Throws a Refusal if `path` cannot be read, or has no
/// submissions.
Class find_submissions(const fs::path& path, const std::vector<Lab>& labs, const fs::path& store,
                       const fs::path& except = {});

/// Gives each its `student` and `slug`.
void name_uniquely(std::vector<Submission>& submissions);

struct StudentFile {
  Upload upload;
  fs::path own_name;             ///< without what Canvas or Moodle put in front of it
  std::uint64_t attachment = 0;  ///< Canvas's number, which grows with each upload
  bool late = false;
};

/// Its notes say all that is irregular.
Answer choose_answer(const std::vector<StudentFile>& files, const Lab& lab,
                     const std::string& student);

/// Of a copy of the course, only the student's own files are left, as if they lay at its top.
/// Gives the folders that were such copies.
std::set<fs::path> strip_course_copies(std::vector<Upload>& uploads);

}  // namespace warpcamp
