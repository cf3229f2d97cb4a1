// Answers in Python, beyond those that `verify` proves of the ways.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/languages/offloading.hpp"
#include "engine/languages/python.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

class Pythonista : public User {
 public:
  explicit Pythonista(const std::string& package = "numba-cuda[cu13]") {
    if (!has_simulator() || std::ranges::count(python_packages(), package) == 0)
      SKIP("It takes the simulator and " + package);
  }

  nlohmann::json check(const std::string& lab, const std::string& code) const {
    return run({"check", lab, "--file", save("my file's.py", code), "--device", "sim", "--json"})
        .json();
  }
};

std::string way_file(const std::string& id, bool is_solution = true) {
  const Lab lab = find_lab(id);
  return read_file((is_solution ? lab.solution() : lab.starter()).source);
}

TEST_CASE("the manual's example in Numba answers a lab that has no such way, as Windows saves it") {
  const std::string page = read_file(course_folder() / "docs/languages.md");
  const std::size_t start = page.find("from numba import");
  std::string code = "\xEF\xBB\xBF" + page.substr(start, page.find("```", start) - start);
  replace_all(code, "\n", "\r\n");
  const nlohmann::json report = Pythonista().check("transpose", code);
  CHECK(report.at("verdict") == "pass");
  CHECK(report.at("goals").at(0).at("name") == "coalesced");
  CHECK(report.at("goals").at(0).at("met") == false);
}

TEST_CASE("Python's own errors are findings on the line of the user's file") {
  const Pythonista user;
  const auto first = [&](const std::string& code) {
    return user.check("saxpy", code).at("findings").at(0);
  };
  const nlohmann::json syntax = first("import numba\n\ndef saxpy(a, x, y, n, gpu)\n    pass\n");
  CHECK(syntax.at("kind") == "compile-error");
  CHECK(syntax.at("line") == 3);
  const nlohmann::json raised = first("import numba\ndef saxpy(a, x, y, n, gpu):\n    exit(0)\n");
  CHECK(raised.at("kind") == "crash");
  CHECK(raised.at("line") == 3);
  CHECK_THAT(raised.at("file"), ContainsSubstring("my file's.py"));
  CHECK_THAT(first("import numba\n").at("message"), ContainsSubstring("def saxpy("));
}

TEST_CASE("what Python lacks or cannot take is unchecked, with the reason") {
  Pythonista user;
  const nlohmann::json structures = user.check("conv2d", "import numba\ndef conv2d(*all): pass\n");
  CHECK(structures.at("verdict") == "unchecked");
  CHECK_THAT(structures.at("reason"), ContainsSubstring("no plain array"));

  const fs::path bare = user.folder() / "bare";
  REQUIRE(
      warpcamp::run({.arguments = {"python3", "-m", "venv", "--without-pip", bare}}).succeeded());
  user.environment["PATH"] = (bare / "bin").string() + ':' + variable("PATH");
  const nlohmann::json missing = user.check("saxpy", way_file("saxpy:triton"));
  CHECK(missing.at("verdict") == "unchecked");
  CHECK_THAT(missing.at("reason"), ContainsSubstring("pip install 'triton'"));
  CHECK(user.run({"verify", "saxpy:triton"}).status == 3);
}

TEST_CASE("Triton's kernels for compute capability 9.0 run on the simulator") {
  const nlohmann::json report = Pythonista("triton").check(
      "tensor-cores", "# needs: sm_90\n" + way_file("tensor-cores:triton"));
  CHECK(report.at("verdict") == "pass");
  CHECK(report.at("metrics").at("group_products") > 0);
}

TEST_CASE("the debugger says which Python line wrote an element") {
  const Pythonista user;
  const Exit exit = warpcamp::run(
      {.arguments = {
           "sh", "-c",
           R"(printf 'break 12\nrun\ncontinue\nwho y[0]\n' | "$0" debug saxpy:numba --solution --workspace "$1")",
           cli_program(), user.workspace()}});
  CHECK_THAT(exit.output, ContainsSubstring("y[i] = a * x[i] + y[i]"));
}

TEST_CASE("grade takes Python for a lab, and a script does not displace a file in CUDA") {
  const Pythonista user("triton");
  const Pythonista has_numba;
  user.save("class/a/saxpy.py", way_file("saxpy:numba"));
  user.save("class/b/saxpy.triton.py", way_file("saxpy:triton"));
  user.save("class/c/saxpy.triton.py", way_file("saxpy:triton", false) + "x = 1\n");
  user.save("class/d/mine.cu", way_file("saxpy"));
  user.save("class/d/saxpy.py", "print('a plot')\n");
  const Printed printed = user.run({"grade", "saxpy", "--submissions", user.folder() / "class",
                                    "--out", user.folder() / "out", "--device", "sim"});
  if (contains(printed.err, "bubblewrap")) SKIP(printed.err);
  REQUIRE(printed.status == 0);
  const auto feedback = [&](const std::string& name) {
    return read_file(user.folder() / "out/feedback" / (name + ".txt"));
  };
  for (const char* name : {"a", "b", "d"})
    CHECK_THAT(feedback(name), ContainsSubstring("[x] coalesced"));
  CHECK_THAT(feedback("c"), ContainsSubstring("saxpy.py:13"));
}

TEST_CASE("grade counts what the kernels of PyTorch's operators and of Fortran's directives do") {
  const Pythonista user("torch");
  if (!can_compile_fortran()) SKIP(no_fortran_advice);
  user.save("class/a/torch-op.py", way_file("torch-op:one-pass"));
  user.save("class/a/torch-op.cu", "#include \"torch-op.hpp\"\nvoid lab::torch_op() {}\n");
  user.save("class/a/directives.f90", way_file("directives:fortran"));
  const Printed printed =
      user.run({"grade", "torch-op", "directives", "--submissions", user.folder() / "class",
                "--out", user.folder() / "out", "--device", "sim"});
  if (contains(printed.err, "bubblewrap")) SKIP(printed.err);
  REQUIRE(printed.status == 0);
  const std::string feedback = read_file(user.folder() / "out/feedback/a.txt");
  CHECK_THAT(feedback, ContainsSubstring("[x] fused"));
  CHECK_THAT(feedback, ContainsSubstring("PASS directives"));
}

}  // namespace
}  // namespace warpcamp::test
