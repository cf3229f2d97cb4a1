#include "engine/course/course.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "common/status.hpp"
#include "common/text.hpp"

namespace warpcamp {
namespace {

// A lab's name becomes a C++ function's.
constexpr std::string_view reserved_words =
    " alignas alignof and and-eq asm auto bitand bitor bool break case catch char class compl"
    " concept const const-cast consteval constexpr constinit continue decltype default delete do"
    " double else enum explicit export extern false float for friend goto if inline int long"
    " mutable namespace new noexcept not nullptr operator or private protected public register"
    " requires return short signed sizeof static struct switch template this throw true try typedef"
    " typeid typename union unsigned using virtual void volatile while xor problem ";

void copy_renamed(const fs::path& from, const fs::path& to, const Lab& lab) {
  auto files = entries_of(from);
  // lab.json comes last: until it is there, a half-made lab is not seen as one.
  std::ranges::stable_partition(files,
                                [](const fs::path& file) { return file.filename() != "lab.json"; });
  for (const fs::path& file : files) {
    const fs::path copy = to / from_template(file.filename(), lab);
    if (fs::is_directory(file)) {
      copy_renamed(file, copy, lab);
    } else {
      write_file(copy, from_template(read_file(file), lab));
    }
  }
}

}  // namespace

std::string from_template(std::string text, const Lab& lab) {
  replace_all(text, "template_lab", "\1");
  replace_all(text, "template", lab.id);
  replace_all(text, "\1", lab.function());
  replace_all(text, "\"number\": 0", fmt::format("\"number\": {}", lab.number));
  return text;
}

Lab create_lab(const std::string& name, const Course& course, const fs::path& folder) {
  const auto slash = name.find('/');
  const std::string track = name.substr(0, slash);
  Lab lab{.id = slash == std::string::npos ? "" : name.substr(slash + 1),
          .number = 1,
          .course = folder,
          .folder = folder / "labs" / name};
  if (!is_plain_name(track) || !is_plain_name(lab.id)) {
    throw misuse(
        "Name the lab as TRACK/NAME, such as hpc/heat-flow. Each part starts with a "
        "letter, and has up to 40 small letters, digits and single hyphens.");
  }
  if (contains(reserved_words, ' ' + lab.id + ' ') || track == "template") {
    throw misuse(name + " has a name that C++ or the course reserves. Choose another.");
  }
  const Lab* same = course.lookup(lab.id);
  for (const fs::path& taken :
       {same == nullptr ? lab.folder : same->folder, lab.ladder_folder(), lab.tests_folder()}) {
    if (fs::exists(taken))
      throw misuse(display_path(taken) + " exists already. Choose another name.");
  }

  for (const Lab& other : course.labs()) {
    if (other.track == track) lab.number = std::max(lab.number, other.number + 1);
  }
  const Lab model = course.find("template");
  copy_renamed(model.ladder_folder(), lab.ladder_folder(), lab);
  copy_renamed(model.tests_folder(), lab.tests_folder(), lab);
  copy_renamed(model.folder, lab.folder, lab);
  return lab;
}

}  // namespace warpcamp
