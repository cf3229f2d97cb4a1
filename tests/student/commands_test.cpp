#include <catch2/catch_test_macros.hpp>

#include "cli/commands/terminal_student.hpp"
#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/lab.hpp"
#include "engine/course/progress_file.hpp"
#include "pseudo_terminal.hpp"
#include "student/saves.hpp"

namespace warpcamp::test {
namespace {

void mark_passed(const User& user, const std::string& lab) {
  update_progress(user.workspace(), [&](StudentRecord& record) { record.labs[lab].passed = true; });
}

}  // namespace

TEST_CASE("with no command, the next lab is opened and no work is touched") {
  const User user;
  const auto labs = course_labs();
  const fs::path first = user.workspace() / (labs[0].id + ".cu");
  CHECK(contains(user.run({}).out, "my work é/" + labs[0].id + ".cu"));
  CHECK(read_file(first) == read_file(labs[0].starter().source));

  user.save(first, "mine");
  user.run({});
  mark_passed(user, labs[0].id);
  CHECK(contains(user.run({}).out, "Next is " + labs[1].id));
  CHECK(read_file(first) == "mine");
  const std::string list = user.run({"list"}).out;
  CHECK(contains(list, "  [x] " + labs[0].id));
  CHECK(contains(list, "> [ ] " + labs[1].id));

  for (const Lab& lab : labs) mark_passed(user, lab.id);
  CHECK(contains(user.run({}).out, "passed every lab"));
}

TEST_CASE("clangd's settings follow the course unless they are the student's own") {
  const User user;
  const fs::path path = user.workspace() / ".clangd";
  user.run({});
  const std::string written = read_file(path);
  CHECK(contains(written, find_lab("saxpy").folder.string()));
  user.save(path, split_lines(written).front() + "\nstale\n");
  user.run({});
  CHECK(read_file(path) == written);
  user.save(path, "# mine\n");
  user.run({});
  CHECK(read_file(path) == "# mine\n");
}

TEST_CASE("a clangd that is older than the toolkit finds no error in a right wmma file") {
  const User user;
  user.run({});
  const fs::path file = user.save(user.workspace() / "tensor-cores.cu",
                                  read_file(find_lab("tensor-cores").solution().source));
  const Exit exit =
      run({.arguments = {"clangd-19", "--check=" + file.string(), "--check-locations=false"}});
  if (exit.status == not_found_status) SKIP("There is no clangd-19.");
  CHECK(contains(exit.output, "All checks completed, 0 errors"));
}

TEST_CASE("a lesson's commands name the student's own folders") {
  const std::string lesson = User().run({"lesson", "weather"}).out;
  CHECK(contains(lesson, " 'my work é'/weather.cu -o "));
  CHECK(contains(lesson, " -I" + shell_word(include_folder()) + ' '));
}

TEST_CASE("the lesson holds no hint, and hint gives one more each time") {
  const User user;
  const std::string lesson = user.run({"lesson", "transpose"}).out;
  CHECK(contains(lesson, "my work é/transpose.cu"));
  CHECK_FALSE(contains(lesson, "Hint 1"));
  for (const int taken : {1, 2, 3, 3}) {
    const std::string hints = user.run({"hint"}).out;
    CHECK(contains(hints, "Hint " + std::to_string(taken) + " of 3 for transpose"));
    CHECK_FALSE(contains(hints, "Hint " + std::to_string(taken + 1)));
    CHECK(read_progress(user.workspace()).of("transpose").hints == taken);
  }
}

TEST_CASE("reset keeps every version, byte for byte, and says where") {
  const User user;
  const std::vector<std::string> versions = {"first\r\n", "caf\xE9"};
  for (const std::string& version : versions) {
    user.save(user.workspace() / "saxpy.cu", version);
    const Printed printed = user.run({"reset", "saxpy"});
    const fs::path backup = entries_of(user.workspace() / "backups").back();
    CHECK(read_file(backup) == version);
    CHECK(backup.filename().string().starts_with("saxpy-20"));
    CHECK(contains(printed.out, backup.filename().string()));
  }
  CHECK(contains(user.run({"reset", "saxpy"}).out, "no work to back up"));
  CHECK(entries_of(user.workspace() / "backups").size() == 2);
  CHECK(read_file(user.workspace() / "saxpy.cu") == read_file(find_lab("saxpy").starter().source));
}

TEST_CASE("solution asks first, until the lab is passed") {
  User user;
  user.environment["NO_COLOR"] = "1";
  const std::string answer = "+   __shared__ float tile";
  SECTION("with no terminal") {
    const Printed refused = user.run({"solution", "transpose"});
    CHECK(refused.status == 2);
    CHECK(contains(refused.err, "--yes"));
    CHECK(refused.out.empty());
    CHECK(contains(user.run({"solution", "transpose", "--yes"}).out, answer));
    mark_passed(user, "transpose");
    CHECK(contains(user.run({"solution", "transpose"}).out, answer));
  }
  SECTION("in a terminal") {
    for (const bool agrees : {false, true}) {
      PseudoTerminal terminal(user, {"solution", "transpose"}, 160);
      terminal.read_until("[y/N]");
      terminal.type(agrees ? "y\n" : "\n");
      CHECK(terminal.finish() == 0);
      CHECK(contains(terminal.unread(), answer) == agrees);
      CHECK(contains(terminal.unread(), "| solution: ") == agrees);
      CHECK(read_progress(user.workspace()).of("transpose").saw_solution == agrees);
    }
  }
}

TEST_CASE("a lab that was handed out has no solution to show") {
  const User user;
  CHECK_THROWS_AS(cli::solution_of({.id = "saxpy", .folder = user.folder()}), Refusal);
}

TEST_CASE("a mistyped lab gets the nearest name") {
  const User user;
  for (const char* command : {"lesson", "hint", "solution", "reset", "watch", "profile"}) {
    const Printed printed = user.run({command, "Tranpsose"});
    CHECK(printed.status == 2);
    CHECK(contains(printed.err, "Did you mean transpose?"));
  }
}

TEST_CASE("colour follows the terminal and NO_COLOR") {
  User user;
  const auto is_coloured = [&] {
    PseudoTerminal terminal(user, {"lesson", "saxpy"});
    CHECK(terminal.finish() == 0);
    return contains(terminal.unread(), "\033[");
  };
  CHECK_FALSE(contains(user.run({"lesson", "saxpy"}).out, "\033["));
  CHECK(is_coloured());
  user.environment = {{"NO_COLOR", "1"}};
  CHECK_FALSE(is_coloured());
  user.environment = {{"TERM", "dumb"}};
  CHECK_FALSE(is_coloured());
}

TEST_CASE("a source file reads the same however its lines end, or is refused by name") {
  const User user;
  for (const char* saved : {"a\nb\n", "a\r\nb\r\n", "a\rb\r", "\357\273\277a\r\nb\n"}) {
    CHECK(read_source(user.save("a.cu", saved)) == "a\nb\n");
  }
  const auto refusal = [&](const std::string& saved) {
    const Printed printed = user.run({"check", "saxpy", "--file", user.save("a.cu", saved)});
    CHECK(printed.status == 2);
    return printed.err;
  };
  CHECK(contains(refusal({"\xFF\xFE/\0/\0", 6}), "UTF-16"));
  CHECK(contains(refusal({"\0/\0/", 4}), "UTF-16"));
  CHECK(contains(refusal("{\\rtf1 int x;}"), "rich text"));
  CHECK(contains(refusal(std::string(2 << 20, ' ')), "1 MB"));
}

TEST_CASE("a save is noticed once, by content, however the editor makes it") {
  const User user;
  const fs::path file = user.save("saxpy.cu", "one");
  Saves saves(user.folder());
  const auto time = fs::last_write_time(file);
  fs::rename(file, user.folder() / "saxpy.cu~");
  user.save(".#saxpy.cu", "a lock");
  CHECK(saves.poll().empty());
  CHECK(saves.poll().empty());
  user.save(file, "");
  CHECK(saves.poll().empty());
  user.save(file, "two");
  fs::last_write_time(file, time);
  CHECK(saves.poll().empty());
  CHECK(saves.poll() == std::vector{file});
  CHECK(saves.poll().empty());
}

}  // namespace warpcamp::test
