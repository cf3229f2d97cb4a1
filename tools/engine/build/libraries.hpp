// The CUDA libraries that a file may use, recognised by what it compiled to and not by its text.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpcamp {

/// A library's pip package, and how to know the library when it lies outside the toolkit.
struct Wheel {
  std::string_view package;
  std::string_view folder;  ///< under site-packages; it holds include/, and any lib/
  std::string_view header;  ///< one that only a version which is new enough has
  const char* variable;     ///< with which a user names such a folder, or that of the headers
  std::string_view binary;  ///< what to link, by its whole name: pip leaves out the shorter links
  std::string_view device_code;  ///< an archive that kernels call into, by its link name
};

struct Library {
  std::string_view id;  ///< as in lab.json; for a binary library also its link name and its prefix
  std::string_view name;
  std::string_view package;    ///< the smallest conda package with it; none if it is only headers
  std::optional<Wheel> wheel;  ///< if it is looked for when a lab.json has it in `libraries`

  bool is_binary() const { return !package.empty(); }
};

std::vector<Library> all_libraries();

/// The conda packages of the checker's own libraries that a lab's `--input` may need, by id.
std::map<std::string, std::string> input_libraries();

/// Those whose kernels are in `ptx`, or whose functions are in `imports`, a list from `nm -u`.
std::vector<Library> libraries_used(const std::string& ptx, const std::string& imports);

/// What to install, if a compiler's or linker's message is about one of them being absent.
std::string missing_library_advice(const std::string& log);

}  // namespace warpcamp
