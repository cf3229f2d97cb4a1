// An answer that is not CUDA C++ reaches the engine through an adapter for its language.
#pragma once

#include <string>
#include <vector>

#include "engine/build/workshop.hpp"

namespace warpcamp {

class Language {
 public:
  virtual ~Language() = default;

  /// Why the recipe cannot be followed on this machine; empty if it can.
  virtual std::string obstacle(const Recipe& recipe) const = 0;

  /// All that a module depends on, besides the file, its headers and the lab.
  virtual std::string settings(const Recipe& recipe) const = 0;

  /// Leaves the module in the workshop as `binary`, and a rule of Make with its headers as
  /// `headers`.
  virtual Outcome make(const Workshop& workshop) const = 0;

  /// What a sandbox must show for making and running a module.
  virtual std::vector<fs::path> folders(Compiler compiler) const = 0;

  /// The interpreter that loads the worker, if a module is a file for one.
  virtual std::vector<std::string> host() const { return {}; }
};

const Language& python();
const Language& cpp_with_directives();
const Language& fortran_with_directives();

/// Null for CUDA C++.
inline const Language* language_of(const fs::path& source, Compiler compiler) {
  const std::string extension = answer_extension(source);
  if (extension == ".py") return &python();
  if (extension == ".f90") return &fortran_with_directives();
  return compiler == Compiler::nvcc ? nullptr : &cpp_with_directives();
}

}  // namespace warpcamp
