// Which files stand for the labs that a lab uses.
#pragma once

#include <string>
#include <vector>

#include "engine/build/compiler.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {

/// An answer to a used lab, or to one of its steps.
struct LabPart {
  Lab lab;
  fs::path file;
  bool is_own = false;  ///< the student's, and not the course's

  /// "your work/rope.cu", "the course's rope:vectors"
  std::string origin() const;
};

/// For each lab that `lab` uses, the last of `own` that suits the target, or else the course's
/// highest answer that does. Throws a Refusal if there is neither, as in a handout.
std::vector<LabPart> choose_parts(const Lab& lab, const std::vector<LabPart>& own,
                                  const Target& target);

/// The user's file, for the compiler's name for one that went into `source` or into a part.
fs::path real_file(const fs::path& named, const fs::path& source, const Lab& lab,
                   const std::vector<LabPart>& parts);

}  // namespace warpcamp
