// The labs, as their folders and lab.json files describe them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/files.hpp"

namespace warpcamp::cli {

struct Goal {
  std::string name;
  std::string says;
  std::string advice;
  std::string metric;
  std::string per;  ///< another metric that divides it, if any
  std::optional<double> at_least;
  std::optional<double> at_most;
  bool required = false;  ///< missing it fails the lab
};

/// A file that defines a lab's function.
struct Implementation {
  std::string name;
  fs::path source;
  bool may_use_libraries = false;  ///< only the peer may call what the lab forbids
};

/// What builds a module: nvcc, or a compiler that offloads one kind of directives.
enum class Compiler { nvcc, openacc, openmp };

struct Lab {
  std::string id;
  std::string track;  ///< empty for the template and the tests' fixtures, which are not listed
  int number = 0;     ///< its place in the track
  fs::path folder;
  std::string title;
  std::string peer;  ///< what vendor.cu calls
  std::vector<std::string> forbidden;
  std::vector<Goal> goals;
  int devices = 1;
  bool mpi = false;  ///< its code runs as ranks under mpirun
  bool kernel_required = true;
  Compiler compiler = Compiler::nvcc;

  bool offloads() const { return compiler != Compiler::nvcc; }

  Implementation starter() const { return {"starter", folder / "starter.cu"}; }
  Implementation solution() const { return {"solution", folder / "solution.cu"}; }
  fs::path lesson() const { return folder / "README.md"; }
  /// Where vendor.cu is in a handout, which has no folder of ladders.
  fs::path handout_peer() const { return folder / "peer.cu"; }
  fs::path ladder_folder() const;
  fs::path tests_folder() const;

  /// From the lowest rung to the highest.
  std::vector<Implementation> rungs() const;
  std::optional<Implementation> vendor() const;

  /// The solution, the rungs and the peer.
  std::vector<Implementation> ladder() const;
};

/// The listed labs in the order of the course, and then the others.
std::vector<Lab> all_labs();

/// Only those that students see.
std::vector<Lab> course_labs();

/// Throws a Refusal with the nearest name if there is no such lab.
Lab find_lab(const std::string& id);

}  // namespace warpcamp::cli
