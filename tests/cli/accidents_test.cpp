// What goes wrong around the code: runaway programs, interruptions, and a machine in trouble.
#include <catch2/generators/catch_generators.hpp>
#include <csignal>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "saxpy_file.hpp"

namespace warpcamp::test {
namespace {

constexpr const char* endless_growth = "for (std::vector<float> all;;) all.push_back(1);";

// Runs a line of shell, in which $0 is the command line, with a temporary folder of its own.
Exit in_shell(const User& user, const std::string& line) {
  fs::create_directories(user.folder() / "tmp");
  return run(
      {.arguments = {"bash", "-c", line, cli_program()},
       .environment = {{"WARPCAMP_WORKSPACE", user.workspace()}, {"TMPDIR", user.folder() / "tmp"}},
       .folder = user.folder()});
}

TEST_CASE("code that takes all memory is stopped, in check and in run") {
  need_a_device();
  const User user;
  user.save(user.workspace() / "saxpy.cu", "#include <vector>\n" + saxpy_file("", endless_growth));
  const auto finding = first_finding(user.run({"check", "saxpy", "--json", "--memory", "900"}));
  CHECK(finding.at("kind") == "resource-limit");
  CHECK(says(finding, "The call took more than 900 MB"));

  const fs::path file =
      user.save("grow.cu", std::string("#include <vector>\nint main() {") + endless_growth + '}');
  const Printed printed = user.run({"run", file, "--memory", "900"});
  CHECK(printed.status == 1);
  CHECK(contains(printed.err, "The program took more than 900 MB"));
}

TEST_CASE("a template that never ends stops the compiler") {
  need_a_device();
  const User user;
  const fs::path file = user.save("bomb.cu", R"(template <class A, class B> struct Pair {};
template <int N, class T> struct Tree {
  static constexpr long size = Tree<N - 1, Pair<T, int>>::size + Tree<N - 1, Pair<int, T>>::size;
};
template <class T> struct Tree<0, T> { static constexpr long size = 1; };
int main() { return Tree<40, long>::size == 0; })");
  const Printed printed = user.run({"run", file, "--memory", "600"});
  CHECK(printed.status == 1);
  CHECK(contains(printed.err, "The compiler took more than 600 MB"));
}

TEST_CASE("endless printing is stopped, from a kernel or from the host") {
  if (!has_simulator()) SKIP("This build has no simulator.");
  const User user;
  const std::string flood = R"(for (int line = 0; n > 0; ++line) printf("line %d\n", line);)";
  const Printed printed =
      check_saxpy(user, GENERATE(true, false) ? saxpy_file(flood) : saxpy_file("", flood));
  CHECK(first_finding(printed).at("kind") == "resource-limit");
  CHECK(printed.out.size() < 100'000);
}

TEST_CASE("Ctrl-C during a compile leaves nothing behind") {
  need_a_device();
  const User user;
  // The compiler waits at the pipe, so the signal comes while there is something to clear away.
  user.save(user.workspace() / "saxpy.cu",
            "#include \"" + (user.folder() / "pipe.h").string() + "\"\n");
  const Exit exit = in_shell(user, R"(set -m; mkfifo pipe.h; "$0" check saxpy &
    exec 3>pipe.h; ls tmp; kill -INT $!; wait $!)");
  CAPTURE(exit.output);
  CHECK(contains(exit.output, "warpcamp-"));
  CHECK((exit.status == 128 + SIGINT || exit.signal == SIGINT));
  CHECK(fs::is_empty(user.folder() / "tmp"));
}

TEST_CASE("a reader that has had enough is no crash") {
  need_a_device();
  const User user;
  user.save("talk.cu", "#include <cstdio>\nint main() { for (;;) std::puts(\"more\"); }");
  const Exit exit = in_shell(user, R"("$0" run talk.cu | head -n 1)");
  CHECK(exit.output.ends_with("more\n"));
  CHECK_FALSE(contains(exit.output, "crash"));
  CHECK(fs::is_empty(user.folder() / "tmp"));
}

TEST_CASE("a full temporary folder is not the student's fault") {
  need_a_device();
  const User user;
  user.save(user.workspace() / "saxpy.cu", saxpy_file());
  const std::string mount = "unshare -rm sh -c 'mount -t tmpfs -o size=300k none tmp";
  if (!in_shell(user, mount + '\'').succeeded()) SKIP("This user cannot mount a small folder.");
  const Exit exit = in_shell(user, mount + R"( && exec "$0" check saxpy' "$0")");
  CAPTURE(exit.output);
  CHECK(exit.status == 3);
  CHECK(contains(exit.output, "TMPDIR"));
}

}  // namespace
}  // namespace warpcamp::test
