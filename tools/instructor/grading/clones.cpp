// A student who commits to a handout, or zips it, hands in the whole course with work/ inside.
#include "instructor/grading/submissions.hpp"

#include <algorithm>

namespace warpcamp {

std::set<fs::path> strip_course_copies(std::vector<Upload>& uploads) {
  std::set<fs::path> copies;
  for (const Upload& upload : uploads) {
    if (upload.name.filename() == course_marker && !upload.is_folder)
      copies.insert(upload.name.parent_path());
  }
  std::vector<Upload> own;
  for (Upload& upload : uploads) {
    fs::path copy = upload.name.parent_path();
    while (!copy.empty() && !copies.contains(copy)) copy = copy.parent_path();
    if (!copies.contains(copy)) {
      own.push_back(upload);
      continue;
    }
    const fs::path folder = upload.name.parent_path();
    const bool is_code = !answer_extension(upload.name).empty() || is_header_name(upload.name);
    if (!is_code || (folder != copy && folder != copy / "work")) continue;
    upload.name = copy / upload.name.filename();
    own.push_back(upload);
  }
  // An archive need not list its folders, and a student with no work has nothing else.
  for (const fs::path& copy : copies) {
    if (!copy.empty()) own.push_back({copy, true});
  }
  uploads = own;
  return copies;
}

}  // namespace warpcamp
