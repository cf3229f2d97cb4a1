// One function for each command; arguments/ only turns the command line into Options.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "common/status.hpp"
#include "engine/check/check.hpp"
#include "engine/course/course.hpp"
#include "estimate/estimate.hpp"

namespace warpcamp::cli {

struct Options {
  std::string workspace;
  std::string course;
  bool json = false;
  DeviceChoice device = DeviceChoice::automatic;
  std::optional<std::uint64_t> seed;

  std::string lab;
  std::vector<std::string> labs;
  std::string file;
  bool solution = false;
  bool starter = false;
  bool blank = false;
  bool thorough = false;
  std::size_t memory_mb = 0;
  bool yes = false;
  std::string input;
  std::vector<std::string> settings;  ///< each KEY=VALUE
  std::string out;
  std::string model;
  bool sanitize = false;
  bool all = false;
  std::size_t count = 40;              ///< of mutants
  std::vector<std::string> passed_on;  ///< what follows `--`
};

Course course_of(const Options& options);

/// The lab of that name. With no name, those of `--course`, or else all.
std::vector<Lab> contributed_labs(const Course& course, const std::string& name);

/// Prints `document` on standard output, with its `format`.
void print_json(nlohmann::json document);

/// Says on standard error, and in JSON if that is asked for, why a command has ended.
void print_refusal(const std::string& message, const Options& options);

Status next_command(const Options& options);
Status list_command(const Options& options);
Status lesson_command(const Options& options);
Status hint_command(const Options& options);
Status solution_command(const Options& options);
Status reset_command(const Options& options);
Status watch_command(const Options& options);
Status profile_command(const Options& options);
Status estimate_command(const Options& options);
Status calibrate_command(const Options& options);
Status check_command(const Options& options, const std::stop_token& stop);

Status new_command(const Options& options);
Status verify_command(const Options& options);
Status mutate_command(const Options& options);
Status test_command(const Options& options);

struct RunOptions {
  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;
  bool is_fast = false;
  bool is_strict = false;
};

Status run_command(const Options& options, const RunOptions& own);

struct DebugOptions {
  RunOptions program;  ///< whose one "file" may be a lab
  std::string test_case;
};

Status debug_command(const Options& options, const DebugOptions& own);

struct ServeOptions {
  std::optional<int> port;
  bool is_in_container = false;
};

Status serve_command(const Options& options, const ServeOptions& own);

struct DoctorOptions {
  std::string report;  ///< another machine's `doctor --json`, to diagnose instead of this one
  bool table = false;
};

Status doctor_command(const Options& options, const DoctorOptions& own);

struct NotebookOptions {
  std::string folder;
  std::vector<std::string> labs;
  std::string repository;  ///< where the notebooks clone the course from, if they do
};

Status notebooks_command(const Course& course, const NotebookOptions& own);

Status load_cell_command(const Options& options);
Status save_cell_command(const Options& options);

struct BenchOptions {
  std::string old;     ///< earlier results: a folder, or one file
  std::string stored;  ///< later ones, to use in place of timing anything
  bool across_gpus = false;
  bool only_goal = false;
  std::vector<std::string> files;
  std::string cccl;
};

Status bench_command(const Options& options, const BenchOptions& compare);

}  // namespace warpcamp::cli
