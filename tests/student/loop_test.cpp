#include <catch2/catch_test_macros.hpp>
#include <csignal>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/lab.hpp"
#include "engine/course/progress_file.hpp"
#include "pseudo_terminal.hpp"

namespace warpcamp::test {
namespace {

std::string saxpy_solution() { return read_file(find_lab("saxpy").solution().source); }

std::string as_windows_saves(const std::string& text) {
  return "\xEF\xBB\xBF" + join(split_lines(text), "\r\n");
}

}  // namespace

TEST_CASE("watch follows saves and keys") {
  need_a_device();
  User user;
  user.environment["NO_COLOR"] = "1";
  const fs::path file = user.save(user.workspace() / "saxpy.cu", "#error first\n");
  PseudoTerminal terminal(user, {"watch", "saxpy"});
  CHECK(contains(terminal.read_until("q quit"), "#error first"));
  CHECK_FALSE(terminal.is_restored());

  terminal.type("h");
  CHECK(contains(terminal.read_until("q quit"), "Hint 1 of 3"));
  terminal.type("l");
  CHECK(contains(terminal.read_until("q quit"), "> [~] saxpy"));

  fs::rename(file, user.workspace() / "saxpy.cu~");
  CHECK(contains(terminal.read_until("q quit"), "is gone"));
  CHECK_FALSE(fs::exists(file));

  // The second save comes while the first is being checked.
  user.save(file, read_file(find_lab("saxpy").starter().source));
  terminal.read_until("Checking");
  user.save(file, saxpy_solution());
  terminal.read_until("PASS saxpy");
  terminal.read_until("press n for");
  CHECK(read_progress(user.workspace()).of("saxpy").passed);

  terminal.type("n");
  terminal.read_until("1 of ");
  const std::string next = read_progress(user.workspace()).current;
  CHECK(next != "saxpy");
  CHECK(fs::exists(user.workspace() / (next + ".cu")));
  terminal.type("q");
  CHECK(terminal.finish() == 0);
  CHECK(terminal.is_restored());
}

TEST_CASE("a student climbs a step in watch, from their own file") {
  if (!has_simulator()) SKIP("This build has no simulator.");
  User user;
  user.environment["NO_COLOR"] = "1";
  const Lab step = find_lab("transpose:unroll");
  user.save(user.workspace() / "transpose.cu", "// mine\n" + starter_text(step));
  PseudoTerminal terminal(user, {"watch", "transpose"});
  terminal.read_until("Press s to make it faster: transpose:unroll");
  terminal.type("s");
  terminal.read_until("this step's goal in-flight is missed");
  terminal.read_until("q quit");
  const fs::path file = user.workspace() / "transpose.unroll.cu";
  CHECK(read_file(file).starts_with("// mine\n"));
  terminal.type("s");
  terminal.read_until("opens when this passes");

  user.save(file, read_file(step.solution().source));
  terminal.read_until("PASS transpose:unroll");
  terminal.read_until("transpose:large-tiles");
  terminal.type("q");
  CHECK(terminal.finish() == 0);
  const StudentRecord record = read_progress(user.workspace());
  CHECK(record.of("transpose:unroll").passed);
  CHECK(record.of("transpose:unroll").attempts == 2);
  CHECK(record.of("transpose").attempts == 1);
  const auto beside = user.run({"estimate", "--file", file, "--json"}).json()["beside"];
  CHECK(contains(beside.dump(), "1-unroll"));
}

TEST_CASE("watch restores the terminal when a signal ends it") {
  need_a_device();
  const User user;
  user.save(user.workspace() / "saxpy.cu", "#error first\n");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    PseudoTerminal terminal(user, {"watch", "saxpy"});
    terminal.read_until("quit");
    terminal.send_signal(signal);
    CHECK(terminal.finish() == 128 + signal);
    CHECK(terminal.is_restored());
  }
}

TEST_CASE("only checks of the workspace's own file are progress") {
  need_a_device();
  const User user;
  const auto record = [&] { return read_progress(user.workspace()).of("saxpy"); };
  CHECK(user.run({"check", "--file", user.save("saxpy.cu", "#error elsewhere\n")}).status == 1);
  CHECK(record().attempts == 0);

  user.save(user.workspace() / "saxpy.cu", saxpy_solution());
  CHECK(user.run({"check", "saxpy"}).status == 0);
  user.save(user.workspace() / "saxpy.cu", "#error broken again\n");
  CHECK(contains(user.run({"check"}).out, "FAIL saxpy"));
  CHECK(record().attempts == 2);
  CHECK(record().passed);
  CHECK(record().verdict == "fail");
  CHECK(record().findings == std::map<std::string, int>{{"compile-error", 1}});
  CHECK(record().goals_met.empty() == !has_simulator());
}

TEST_CASE("a file as students save it passes, wherever it is") {
  need_a_device();
  User user;
  const fs::path folder = user.folder() / R"(Zoë's "CUDA" $HOME `id` 课程)";
  user.environment["WARPCAMP_WORKSPACE"] = folder;
  user.save(folder / "saxpy.cu", as_windows_saves("// café\n// caf\xE9\n" + saxpy_solution()));
  CHECK(user.run({"check", "saxpy"}).status == 0);

  user.save(folder / "saxpy.cu", as_windows_saves("// one\nint x = nothing;  // caf\xE9\n"));
  CHECK(
      contains(user.run({"check", "saxpy"}).out, "课程/saxpy.cu:2   int x = nothing;  // caf?\n"));
}

TEST_CASE("profile names the line with bank conflicts on the simulator") {
  if (!has_simulator()) SKIP("This build has no simulator.");
  const User user;
  std::string source = read_file(find_lab("transpose").solution().source);
  const std::string padded = "[tile_size + 1]";
  source.replace(source.find(padded), padded.size(), "[tile_size]");
  user.save("kernel.cuh", source);
  const fs::path file = user.save("transpose.cu", "#include \"kernel.cuh\"\n");
  const Printed printed = user.run({"profile", "--file", file, "--device", "sim"});
  CHECK(printed.status == 0);
  CHECK(contains(printed.out, "PROFILE transpose   rows = "));
  CHECK(contains(printed.out, "Requests are wasted on bank conflicts"));
  CHECK(contains(printed.out, "kernel.cuh:"));
  CHECK(contains(printed.out, "= tile[threadIdx.x][x];"));
}

}  // namespace warpcamp::test
