// What to compile, and the commands that do it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/build/compiler.hpp"
#include "engine/build/libraries.hpp"

namespace warpcamp {

class Language;

/// What the command line adds for a program.
struct ProgramFlags {
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;  ///< NAME or NAME=VALUE
  bool is_fast = false;                  ///< on the simulator, its host code is optimised too
  bool is_relocatable = false;           ///< its files' device code is linked together
};

/// What a file turns out to need. Each makes compiling slower, so the first attempt has none.
struct Dialect {
  int capability = 0;
  bool has_all_headers = false;
  bool has_extended_lambdas = false;

  bool operator==(const Dialect&) const = default;
};

struct Recipe {
  fs::path source;
  std::string name;  ///< that of the copy which is compiled
  Target target;
  const Lab* lab = nullptr;  ///< none for a program
  std::vector<std::string> forbidden;
  const Sandbox* sandbox = nullptr;
  Compiler compiler = Compiler::nvcc;
  const Language* language = nullptr;  ///< unless it is CUDA C++
  std::optional<Architecture> needs;
  bool is_peer = false;
  ProgramFlags program;

  bool uses_mpi() const { return lab != nullptr && lab->mpi; }
  bool uses_stand_ins() const { return lab != nullptr && lab->ranks && target.simulated; }
  bool is_cuda() const { return name.ends_with(".cu") && language == nullptr; }
  fs::path kept(const char* extension) const { return fs::path(name).replace_extension(extension); }

  /// Where the result lies in a cache, and all that goes into it but the source and its headers.
  fs::path cached_name() const;
  std::string inputs() const;

  /// The folders that the compiler may include from, by the names of its links to them.
  std::map<std::string, fs::path> links() const;

  /// The file that the compiler knew as `named`, in a folder that is gone by now.
  fs::path real_file(const fs::path& named) const;
  void name_real_files(Outcome& outcome) const;
};

/// The compiler and what it is to read, with nothing yet about what to make of it. It runs in a
/// Workshop, and so does the linker, which leaves `binary` there.
std::vector<std::string> reading_command(const Recipe& recipe, const Dialect& dialect);
std::vector<std::string> link_command(const Recipe& recipe, std::vector<std::string> linker,
                                      const std::vector<std::string>& inputs);

/// As in sm_90a.
std::string architecture_of(const Recipe& recipe, int capability);

}  // namespace warpcamp
