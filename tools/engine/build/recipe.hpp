// What to compile, and the commands that do it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/build/compiler.hpp"
#include "engine/build/libraries.hpp"

namespace warpcamp {

struct Recipe {
  fs::path source;
  std::string name;  ///< that of the copy which is compiled
  Target target;
  const Lab* lab = nullptr;  ///< none for a program
  std::vector<std::string> forbidden;
  const Sandbox* sandbox = nullptr;
  Compiler compiler = Compiler::nvcc;
  std::optional<Architecture> needs;

  bool uses_mpi() const { return lab != nullptr && lab->mpi; }
  bool offloads() const { return compiler != Compiler::nvcc; }

  /// Where the result lies in a cache, and all that goes into it but the source and its headers.
  fs::path cached_name() const;
  std::string inputs() const;

  /// The folders that the compiler may include from, by the names of its links to them.
  std::map<std::string, fs::path> links() const;

  /// The file that the compiler knew as `named`, in a folder that is gone by now.
  fs::path real_file(const fs::path& named) const;
};

/// The compiler and what it is to read, with nothing yet about what to make of it.
std::vector<std::string> reading_command(const Recipe& recipe);

/// Both run in a folder with the copy and the links. The first leaves `object.o` and the list
/// `headers` there, and the second `binary`.
std::vector<std::string> compile_command(const Recipe& recipe);
std::vector<std::string> link_command(const Recipe& recipe, const std::vector<Library>& libraries);

}  // namespace warpcamp
