#include "cli/arguments/command_line.hpp"

namespace warpcamp::cli {

void add_instructor_commands(CommandLine& line) {
  Options& options = line.options();
  auto& bench = line.add("bench", "Time the ladders beside their peers; Google Benchmark's flags follow --", bench_command);
  bench.add_option("LAB", options.labs);
  bench.add_option("--out", options.out, "Where to write Google Benchmark's JSON")->type_name("DIR");
  line.add_seed(bench);
  line.add_json(bench);
}

}  // namespace warpcamp::cli
