#include "cli/arguments/command_line.hpp"
#include "common/process.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::cli;
  warpcamp::forward_interrupts();
  CommandLine line;
  add_student_commands(line);
  add_setup_commands(line);
  add_instructor_commands(line);
  add_grade_commands(line);
  add_contributor_commands(line);
  return line.run(argc, argv);
}
