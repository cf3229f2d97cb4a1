// Who handed in what, from a download of Canvas or Moodle, or from one folder or file a student.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/course/lab.hpp"
#include "instructor/grading/uploads.hpp"

namespace warpcamp {

enum class Origin { plain, canvas, moodle };

struct Submission {
  std::string student;  ///< the name, and the id as well if two students share it
  std::string name;
  std::string id;
  Origin origin = Origin::plain;
  std::string slug;  ///< unique, and safe as a file's name
  bool late = false;

  std::string file;  ///< the one to grade, as it is named among the submissions
  fs::path source;   ///< where it can be read; empty if there is none, and then a note says why
  std::map<std::string, fs::path> headers;  ///< the student's own, from beside it
  std::vector<std::string> notes;
};

struct Class {
  std::vector<Submission> submissions;  ///< in the order of their names
  std::vector<std::string> notes;       ///< on what belongs to nobody
};

/// `path` is a folder or an archive. What has to be unpacked goes into `store`, and the folder
/// `except` is passed over. Throws a Refusal if `path` cannot be read, or has no submissions.
Class find_submissions(const fs::path& path, const Lab& lab, const fs::path& store,
                       const fs::path& except = {});

struct StudentFile {
  Upload upload;
  fs::path own_name;             ///< without what Canvas or Moodle put in front of it
  std::uint64_t attachment = 0;  ///< Canvas's number, which grows with each upload
  bool late = false;
};

/// Fills in the submission's file, source, headers and lateness, and notes all that is irregular.
void choose_student_file(const std::vector<StudentFile>& files, const Lab& lab,
                         Submission& submission);

}  // namespace warpcamp
