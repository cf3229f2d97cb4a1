// A lab, as its folders and its lab.json describe it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.hpp"
#include "protocol/metrics.hpp"

namespace warpcamp {

/// A further condition of a goal.
struct Bound {
  Metric metric{};
  std::optional<Metric> per;
  std::optional<double> at_least;
  std::optional<double> at_most;
  std::string says;
};

struct Goal {
  std::string name;
  std::string says;
  std::string advice;
  Metric metric{};
  std::optional<Metric> per;  ///< what divides it
  std::optional<double> at_least;
  std::optional<double> at_most;
  bool required = false;           ///< missing it fails the lab
  std::optional<Bound> needs;      ///< that the technique is used at all
  std::optional<Bound> otherwise;  ///< meets the goal as well
  bool is_standard = false;        ///< most labs have it, so it is shown only when it is missed

  /// Whether it takes a GPU's clock. Any other goal is counted on the simulator.
  bool is_timed() const { return entry_of(metric).use == Use::timed; }
};

/// A file that defines a lab's function.
struct Implementation {
  std::string name;
  fs::path source;
  bool may_use_libraries = false;            ///< only the peer may call what the lab forbids
  std::vector<std::string> include_folders;  ///< searched before the toolkit's
};

/// What builds a module: nvcc, or a compiler that offloads one kind of directives.
enum class Compiler { nvcc, openacc, openmp };

struct Lab {
  std::string id;
  std::string track;  ///< empty for one that is not listed, such as the template
  int number = 0;     ///< its place in the track
  fs::path course;    ///< holds labs/, solutions/ and tests/labs/
  fs::path folder;
  fs::path checker;  ///< the program that judges it, once that is built
  fs::path entry;    ///< what is linked into each of its modules
  std::string title;
  std::string peer;  ///< what vendor.cu calls
  std::vector<std::string> forbidden;
  std::vector<Goal> goals;
  int devices = 1;
  bool mpi = false;  ///< its code runs as ranks under mpirun
  bool kernel_required = true;
  Compiler compiler = Compiler::nvcc;

  std::vector<std::string> libraries;       ///< the optional ones that checking it needs
  std::vector<std::string> peer_libraries;  ///< all that vendor.cu calls
  bool gpu_only = false;                    ///< it calls a library that is machine code
  std::vector<std::string> handout;         ///< further files for students, relative to `folder`
  std::vector<std::string> handout_peer;    ///< the peer's files, if students may have them

  /// Its function's name. `template` is a keyword, so that lab's is template_lab.
  std::string function() const;
  bool offloads() const { return compiler != Compiler::nvcc; }

  Implementation starter() const { return {"starter", folder / "starter.cu"}; }
  Implementation solution() const { return {"solution", folder / "solution.cu"}; }
  fs::path lesson() const { return folder / "README.md"; }
  fs::path ladder_folder() const { return course / "solutions" / id; }
  fs::path tests_folder() const { return course / "tests/labs" / id; }

  /// From the lowest rung to the highest.
  std::vector<Implementation> rungs() const;
  /// In a handout, which has no ladders, it is peer.cu in the lab's folder.
  std::optional<Implementation> vendor() const;

  /// The solution, the rungs and the peer.
  std::vector<Implementation> ladder() const;
};

/// Reads the lab.json in `folder`. Throws a Refusal that names the file and what is wrong in it.
Lab load_lab(const fs::path& folder);

/// "vectors" for "1-vectors".
std::string without_number(const std::string& name);

inline constexpr std::size_t hints_per_lesson = 3;

/// A lab's README.md, in Markdown, with the folded hints taken out of it.
struct Lesson {
  std::string text;
  std::vector<std::string> hints;
};

Lesson read_lesson(const Lab& lab);

/// The file as plain_text() gives it. Throws a Refusal if it is missing, over 1 MB, or not text
/// that nvcc can read.
std::string read_source(const fs::path& path);

/// Without a byte-order mark, and with every line ended by \n alone.
std::string plain_text(std::string_view saved);

/// The text after "// KEY:" on the first line that starts so.
std::optional<std::string> find_note(const std::string& source, const std::string& key);

}  // namespace warpcamp
