// Compiles a CUDA file into a module, and keeps the result for next time.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "engine/control.hpp"
#include "engine/course/lab.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp {

class Sandbox;

/// What a file is compiled for.
struct Target {
  bool simulated = false;
  int capability = 80;
  bool optimised = true;  ///< which removes some races and overruns, and with them the evidence
  /// If not, the simulator gives a file the capability that it turns out to need.
  bool is_fixed = false;
  int registers_of = 0;  ///< the capability whose registers are counted, if not the code's own
};

inline constexpr int newest_simulated = 90;
inline constexpr Target simulator_target{.simulated = true};
inline constexpr Target simulator_debug_target{.simulated = true, .optimised = false};

/// What a file's "// needs:" note asks for. sm_90 means that or later, but sm_90a has features that
/// later GPUs lack.
struct Architecture {
  int capability = 0;
  bool exactly = false;

  bool suits(const Target& target) const {
    if (target.simulated && !target.is_fixed) return capability <= newest_simulated;
    return exactly ? target.capability == capability : target.capability >= capability;
  }
};

std::optional<Architecture> architecture_named(const std::string& name);
std::optional<Architecture> needed_architecture(const std::string& source);
/// What any answer needs: a step says so in lab.json, and a lab in its starter.
std::optional<Architecture> needed_architecture(const Lab& lab);

struct Compiled {
  fs::path binary;  ///< empty unless the outcome has passed
  Outcome outcome;
  int capability = 0;
  std::vector<int> other_ways;  ///< the capabilities for which the file is other code
};

/// The name that a file has in the compiler's messages and in line information.
std::string compiled_name(const Lab& lab, const fs::path& source);

/// The lab's entry, and the simulator if it is the target, must have been built. In a
/// sandbox the compiler sees all that lies beside the source, and `cache` does not notice when a
/// header changes.
Compiled compile_module(const Lab& lab, const Implementation& implementation, const Target& target,
                        const fs::path& cache, const Control& control = {},
                        const Sandbox* sandbox = nullptr);

/// What a worker needs to know of it.
Module module_of(const Lab& lab, const Implementation& implementation, const Target& target,
                 const Compiled& compiled);

/// The user's file, for the compiler's name for its copy or link.
fs::path real_file(const fs::path& named, const fs::path& source, const Lab& lab);

/// The same, for all of an outcome's locations.
void name_real_files(Outcome& outcome, const fs::path& source, const Lab& lab);

/// The same, by any rule.
void rename_files(Outcome& outcome, const std::function<fs::path(const fs::path&)>& real_file_of);

/// Brings the lab's checker and entry up to date, the entries of the labs that it uses, and these
/// further CMake targets with them.
/// Throws a Refusal with the compiler's first error if they do not build.
void build_lab(const Lab& lab, std::vector<std::string> targets, const Control& control);

Finding first_compile_error(const std::string& log);

std::vector<Finding> compile_warnings(const std::string& log);

}  // namespace warpcamp
