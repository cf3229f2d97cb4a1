// The CUDA libraries that a file may use, recognised by what it compiled to and not by its text.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpcamp {

struct Library {
  std::string_view id;  ///< as in lab.json; for a binary library also its link name and its prefix
  std::string_view name;
  std::string_view package;  ///< the smallest conda package with it; none if it comes with nvcc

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
