// One function for each command; main.cpp only turns the command line into Options.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/check.hpp"
#include "cli/status.hpp"

namespace warpcamp::cli {

struct Options {
  std::string workspace;
  bool json = false;
  DeviceChoice device = DeviceChoice::automatic;
  std::optional<std::uint64_t> seed;

  std::string lab;
  std::vector<std::string> labs;
  std::string file;
  bool solution = false;
  bool starter = false;
  bool thorough = false;
  bool yes = false;
  std::string input;
  std::string out;
  bool sanitize = false;
  bool all = false;
  std::vector<std::string> passed_on;  ///< what follows `--`
};

Status next_command(const Options& options);
Status list_command(const Options& options);
Status lesson_command(const Options& options);
Status hint_command(const Options& options);
Status solution_command(const Options& options);
Status reset_command(const Options& options);
Status watch_command(const Options& options);
Status profile_command(const Options& options);
Status check_command(const Options& options);
Status run_command(const Options& options);
Status new_command(const Options& options);
Status verify_command(const Options& options);
Status test_command(const Options& options);

}  // namespace warpcamp::cli
