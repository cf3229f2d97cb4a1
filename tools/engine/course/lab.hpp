// A lab, as its folders and its lab.json describe it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.hpp"
#include "engine/course/settings.hpp"
#include "protocol/messages.hpp"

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
  bool is_estimated() const;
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

/// A rung of a lab's ladder, as a task: the student writes it, starting from the one below.
struct Step {
  std::string name;   ///< the rung's, without its number
  std::string below;  ///< the id of the step below, or of the lab
  std::string title;
  std::vector<Goal> goals;         ///< that show its idea's effect; all are required
  std::string needs;               ///< as in a rung's note: "sm_90a"
  bool is_stepping_stone = false;  ///< it only prepares the next, and need not gain
  CaseName counted_case;           ///< in place of the lab's, if it has sizes
  CaseName workload;               ///< the same, for what is timed and estimated
};

/// The lab in another language, with a lesson, a starter and a solution of its own in ways/NAME.
struct Way {
  std::string name;
  std::string title;
  std::string extension;
  std::string package;           ///< what it needs installed: for Python, by pip's name
  bool is_library_code = false;  ///< it launches no kernel of its own, and takes a GPU
};

/// A lab, or one of its steps or ways: the same problem with another id, lesson, answer and goals.
struct Lab {
  std::string id;     ///< LAB, LAB:STEP or LAB:WAY
  std::string track;  ///< empty for one that is not listed, such as the template
  int number = 0;     ///< its place in the track
  fs::path course;    ///< holds labs/, solutions/ and tests/labs/
  fs::path folder;
  fs::path checker;  ///< the program that judges it, once that is built
  fs::path entry;    ///< what is linked into each of its modules
  std::string title;
  std::string extension = ".cu";      ///< of its starter, its solution, its rungs and its peer
  std::vector<std::string> packages;  ///< what that language needs: for Python, by pip's names
  std::string peer;                   ///< what vendor.cu calls
  std::vector<std::string> forbidden;
  std::vector<Goal> goals;
  int devices = 1;
  bool mpi = false;    ///< its code runs as ranks under mpirun
  bool ranks = false;  ///< it runs as ranks with no MPI, and the simulator has its `libraries`
  bool kernel_required = true;
  Compiler compiler = Compiler::nvcc;

  std::vector<std::string> libraries;       ///< the optional ones that checking it needs
  std::vector<std::string> peer_libraries;  ///< all that vendor.cu calls
  bool gpu_only = false;                    ///< it calls a library that is machine code
  std::vector<std::string> handout;         ///< further files for students, relative to `folder`
  std::vector<std::string> handout_peer;    ///< the peer's files, if students may have them

  std::vector<std::string> uses;  ///< the ids of the labs whose functions its code may call
  std::vector<Lab> used;          ///< those labs, once it belongs to a Course
  std::vector<Setting> settings;
  std::string items;        ///< what its speed is also counted in, such as "tokens"
  std::string no_estimate;  ///< why a sample of its work cannot stand for the whole, if it cannot

  std::vector<Step> steps;   ///< of the whole ladder, from the lowest
  std::optional<Step> step;  ///< the one that this is
  std::vector<Way> ways;
  std::optional<Way> way;

  bool has_ranks() const { return mpi || ranks; }

  /// The lab's own id, also for a step of it.
  std::string base() const { return id.substr(0, id.find(':')); }
  bool is_base() const { return !step && !way; }
  std::string id_of(const auto& step_or_way) const { return base() + ':' + step_or_way.name; }
  Lab at(const Step& each) const;
  Lab at(const Way& each) const;
  const char* noun() const { return step ? "step" : "lab"; }

  /// Of the student's file. A step's has a full stop for the colon, which Windows does not allow.
  std::string file_stem() const { return is_base() ? id : base() + '.' + own_name(); }
  std::string file_name() const { return file_stem() + extension; }
  std::string own_name() const { return id.substr(id.find(':') + 1); }

  /// Its function's name. `template` is a keyword, so that lab's is template_lab.
  std::string function() const;
  /// A lab in CUDA takes an answer in any language, and others only one in their own.
  bool takes(const std::string& other) const {
    return other == extension || (!way && extension == ".cu");
  }
  bool offloads() const { return compiler != Compiler::nvcc; }

  /// A step's are the rung below and its own. Neither exists in a handout.
  Implementation starter() const;
  Implementation solution() const;
  fs::path lesson() const {
    return step ? steps_folder() / (step->name + ".md") : own_folder() / "README.md";
  }
  /// If it exists, the harness calls this file's `call`, with the answer's function in front.
  fs::path caller() const { return folder / "caller.py"; }
  fs::path own_folder() const { return way ? folder / "ways" / way->name : folder; }
  fs::path figures_folder() const { return folder / "figures"; }
  fs::path steps_folder() const { return folder / "steps"; }
  fs::path ladder_folder() const { return course / "solutions" / base(); }
  fs::path tests_folder() const {
    return course / "tests/labs" / (is_base() ? id : base() + '/' + own_name());
  }

  /// From the lowest rung to the highest.
  std::vector<Implementation> rungs() const;
  /// In a handout, which has no ladders, it is peer.cu in the lab's folder.
  std::optional<Implementation> vendor() const;

  /// The solution, the rungs and the peer. A step has only its own rung and the one below, and a
  /// way has no rungs.
  std::vector<Implementation> ladder() const;

  /// What a student's time stands beside, as far as the course has them: the solution and the top
  /// rung, or for a step the one below and its own. `before` is the student's file of the one
  /// below, which then stands for the course's.
  std::vector<Implementation> yardsticks(const fs::path& before = {}) const;
};

/// Reads the lab.json in `folder`. Throws a Refusal that names the file and what is wrong in it.
Lab load_lab(const fs::path& folder);

/// Whether it will do for a track, a lab or a step.
bool is_plain_name(std::string_view name);

/// "vectors" for "1-vectors".
std::string without_number(const std::string& name);

inline constexpr std::size_t hints_per_lesson = 3;

/// A lab's README.md, in Markdown, with the folded hints taken out of it.
struct Lesson {
  std::string text;
  std::vector<std::string> hints;
};

Lesson read_lesson(const Lab& lab);

inline constexpr std::size_t most_source_bytes = 1 << 20;

/// The file as plain_text() gives it. Throws a Refusal if it is missing, over 1 MB, or not text
/// that nvcc can read.
std::string read_source(const fs::path& path);

/// One of the course's answers as a file that stands alone, as a student's does: the headers that
/// it takes from the ladders are written out in it.
std::string whole_source(const Lab& lab, const fs::path& path);

/// The file that the course has a student start from. Empty for a step in a handout.
std::string starter_text(const Lab& lab);

/// No more than the signatures of the lab's functions, from its header.
std::string blank_text(const Lab& lab);

/// Without a byte-order mark, and with every line ended by \n alone.
std::string plain_text(std::string_view saved);

/// If it is not, it cannot travel as JSON unchanged.
bool is_utf8(const std::string& text);

/// The text after "// KEY:" on the first line that starts so, or with # or ! for its comment mark.
std::optional<std::string> find_note(const std::string& source, const std::string& key);

}  // namespace warpcamp
