#include <cstdio>
#include "cli/arguments/command_line.hpp"
#include "common/interrupts.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::cli;
  warpcamp::handle_interrupts();
  CommandLine line;
  add_student_commands(line);
  add_setup_commands(line);
  add_instructor_commands(line);
  add_grade_commands(line);
  add_contributor_commands(line);
  const int status = line.run(argc, argv);
  std::fflush(stdout);
  warpcamp::stay_if_interrupted();
  return status;
}
