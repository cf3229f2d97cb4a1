// An instructor's whole way, through the real command line.
#include <catch2/catch_test_macros.hpp>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

std::string answer_with(const std::string& name, const std::string& blocks = "(n + 255) / 256",
                        const std::string& on_host = "") {
  return "// by " + name + "\n#include \"saxpy.hpp\"\n__global__ void " + name +
         "(float a, const float* x, float* y, size_t n) {\n  const size_t at_" + name +
         " = size_t{blockIdx.x} * 256 + threadIdx.x;\n  if (at_" + name + " < n) y[at_" + name +
         "] += a * x[at_" + name +
         "];\n}\nvoid lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {\n  " +
         name + "<<<" + blocks + ", 256, 0, gpu.stream>>>(a, x, y, n);\n" + on_host + "}\n";
}

class Instructor : public User {
 public:
  Instructor() {
    if (!has_simulator()) SKIP("This build has no simulator.");
  }

  Printed grade(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "grade");
    append(arguments, {"--out", "out", "--device", "sim", "--no-sandbox"});
    return run(arguments);
  }

  bool finds(const std::string& file, const std::string& text) const {
    const std::string content = read_file(folder() / "out" / file);
    UNSCOPED_INFO(content);
    return contains(content, text);
  }
};

TEST_CASE("a regrade updates one student, and keeps the others and the gradebook") {
  const Instructor user;
  user.save("all/doejane_1_10_saxpy.cu", answer_with("jane", "1"));
  user.save("all/roerick_LATE_2_11_saxpy.cu", answer_with("rick"));
  user.save(
      "export.csv",
      "Student,ID,Saxpy (7)\nPoints,,10\n\"Doe, Jane\",1,\n\"Roe, Rick\",2,\n\"Ill, Ian\",3,\n");
  user.save("rubric.json", R"({"correct": 100, "partial": 0.6, "late": {"percent": 10}})");
  const Printed first = user.grade(
      {"saxpy", "--submissions", "all", "--gradebook", "export.csv", "--rubric", "rubric.json"});
  CHECK(first.status == 0);
  CHECK(
      user.finds("gradebook.csv", "1,3.27\n\"Roe, Rick\",2,9\n"));  // 6 of 11 cases fit one block.
  CHECK(contains(first.out, "doejane; roerick: the same"));
  CHECK_FALSE(user.finds("feedback/doejane-1.txt", "rick"));

  // The scores are uploaded, and so are in the next export.
  user.save("export.csv", read_file(user.folder() / "out/gradebook.csv"));
  user.save("doejane/saxpy.cu", answer_with("jane"));
  CHECK(user.grade({"saxpy", "--submissions", "doejane", "--gradebook", "export.csv"}).status == 0);
  CHECK(user.finds("gradebook.csv", "1,10\n\"Roe, Rick\",2,9\n"));
  CHECK(split_lines(read_file(user.folder() / "out/grades.csv")).size() == 3);

  user.save("out/overrides.csv", "student,extension,excused\nRick Roe,yes,\nIan Ill,,x\n");
  CHECK(user.grade({"saxpy", "--submissions", "doejane"}).status == 0);
  CHECK(user.finds("gradebook.csv", "1,10\n\"Roe, Rick\",2,10\n\"Ill, Ian\",3,EX\n"));

  CHECK(user.run({"report", "out", "--out", "pages/class.html"}).status == 0);
  CHECK(user.finds("../pages/class.html", "Doe, Jane"));
  CHECK(user.finds("../pages/class.html", R"(href="./../out/feedback/doejane-1.txt")"));
}

TEST_CASE("a step is graded by its own file and its goal") {
  const Instructor user;
  const Lab step = find_lab("transpose:unroll");
  const std::string below = "// mine\n" + starter_text(step);
  for (const std::string student : {"climbed", "stayed", "absent"})
    user.save("all/" + student + "/transpose.cu", below);
  user.save("all/climbed/transpose.unroll.cu", read_file(step.solution().source));
  user.save("all/stayed/transpose.unroll.cu", below);
  const Printed printed = user.grade({"transpose:unroll", "--submissions", "all"});
  REQUIRE(fs::exists(user.folder() / "out/summary.txt"));  // A refusal has the same status.
  CHECK(printed.status == 3);
  CHECK(user.finds("grades.csv", "climbed,,transpose:unroll,pass,100,"));
  CHECK(user.finds("grades.csv", "stayed,,transpose:unroll,fail,0,"));
  CHECK(user.finds("summary.txt", "transpose.cu (for transpose)"));
}

TEST_CASE(
    "students commit their work to a handout, and their clones are graded as one assignment") {
  const Instructor user;
  REQUIRE(user.run({"handout", "template", "saxpy", "transpose"}).status == 0);
  user.save("saxpy.cu", answer_with("ann"));
  user.save("transpose.cu", read_file(find_lab("transpose").solution().source));
  const Exit exit =
      run({.arguments = {"sh", "-ec", R"(cd template && git init -q && mkdir -p work/.cache
      touch work/.cache/module.so && cp ../*.cu work && git add . &&
      git -c user.name=A -c user.email=a@example.com commit -qm work && git clone -q . ../clones/week-1-ann)"},
           .folder = user.folder()});
  REQUIRE(exit.succeeded());
  CHECK_FALSE(fs::exists(user.folder() / "clones/week-1-ann/work/.cache"));
  user.save("roster.csv", "identifier,github_username,Score\nAnn Lee,ann,\n");
  const Printed printed =
      user.grade({"saxpy", "transpose", "--submissions", "clones", "--gradebook", "roster.csv"});
  CHECK(printed.status == 0);
  CHECK(user.finds("gradebook.csv", "ann,200"));
  CHECK(contains(printed.out, "as the public solution"));
}

TEST_CASE("a submission cannot hide a kernel from the counters, or report its own") {
  const Instructor user;
  const std::string strided = R"(#include <dlfcn.h>
#include <cstdio>
#include "saxpy.hpp"
__global__ void odd_then_even(float a, const float* x, float* y, size_t n, size_t first) {
  const size_t i = first + 2 * (size_t{blockIdx.x} * 256 + threadIdx.x);
  if (i < n) y[i] += a * x[i];
}
__global__ void tidy(const float* x, float* copy, size_t n) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  if (i < n) copy[i] = x[i];
}
struct Room { char bytes[4096]; ~Room() {} };
void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  for (int first : {0, 1}) odd_then_even<<<n / 256 + 1, 256, 0, gpu.stream>>>(a, x, y, n, first);
  cudaDeviceSynchronize();
  if (HIDES) ((Room (*)())dlsym(RTLD_DEFAULT, "_ZN8warpcamp3sim13take_activityEv"))();
  if (HIDES) tidy<<<n / 256 + 1, 256, 0, gpu.stream>>>(x, gpu.scratch<float>(n), n);
})";
  user.save("all/honest.cu", "#define HIDES 0\n" + strided);
  const fs::path hiding = user.save("all/hiding.cu", "#define HIDES 1\n" + strided);
  REQUIRE(contains(user.run({"check", "saxpy", "--file", hiding, "--device", "sim"}).out,
                   "[x] coalesced"));
  CHECK(user.grade({"saxpy", "--submissions", "all"}).status == 3);
  CHECK(user.finds("grades.csv", "honest,,saxpy,pass,88.89,"));
  CHECK(user.finds("summary.txt", "hiding: Replayed without its host code"));
}

}  // namespace
}  // namespace warpcamp::test
