#pragma once

#include <string>

#include "cli/commands/commands.hpp"

namespace warpcamp::cli {

struct CompareOptions {
  std::string old;     ///< earlier results: a folder, or one file
  std::string stored;  ///< later ones, to use in place of timing anything
  bool across_gpus = false;
};

Status bench_command(const Options& options, const CompareOptions& compare);

}  // namespace warpcamp::cli
