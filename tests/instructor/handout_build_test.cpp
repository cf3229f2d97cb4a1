// The autograder's zip holds a handout, so one build from cold serves to try both.
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/build_config.hpp"
#include "engine/build/installation.hpp"
#include "engine/check/devices.hpp"
#include "engine/course/lab.hpp"
#include "samples.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

class Autograder {
 public:
  Autograder() {
    // The student's code runs as another user, who has to reach the programs.
    fs::permissions(user_.folder(), fs::perms::others_exec, fs::perm_options::add);
    user_.save("rubric.json", R"({"correct": 6, "goals": {"coalesced": 2, "fast": 2}})");
    REQUIRE(
        user_.run({"handout", "zips", "saxpy", "--gradescope", "--rubric", "rubric.json"}).status ==
        0);
    fs::create_directories(course());
    fs::create_directories(user_.folder() / "results");
    require_success({build_config::cmake, "-E", "tar", "xf", "../zips/autograder.zip"});
    require_success({"./setup.sh"});
  }

  fs::path course() const { return user_.folder() / "source/course"; }
  fs::path results() const { return user_.folder() / "results/results.json"; }

  Exit run_there(std::vector<std::string> arguments) const {
    const std::string flags = "-DWARPCAMP_LIBRARY_PREFIX=" WARPCAMP_TEST_LIBRARY_PREFIX
                              " -DCMAKE_CXX_COMPILER_LAUNCHER=" WARPCAMP_TEST_LAUNCHER
                              " -DCMAKE_COMPILE_WARNING_AS_ERROR=" WARPCAMP_TEST_STRICT;
    // With nvcc on the path, setup.sh installs nothing.
    const std::string path = toolchain().nvcc.parent_path().string() + ':' + std::getenv("PATH");
    return run({.arguments = std::move(arguments),
                .environment = {{"AUTOGRADER_ROOT", user_.folder()},
                                {"PATH", path},
                                {"WARPCAMP_BUILD", course() / "build/launcher"},
                                {"WARPCAMP_WORKSPACE", user_.workspace()},
                                {"WARPCAMP_CMAKE_FLAGS", flags},
                                {"CCACHE_BASEDIR", course()}},
                .folder = course().parent_path()});
  }

  nlohmann::json grade(const fs::path& name, const std::string& content) const {
    fs::remove_all(user_.folder() / "submission");
    fs::remove(results());
    user_.save("submission" / name, content);
    require_success({"./run_autograder"});
    const std::string text = read_file(results());
    UNSCOPED_INFO(text);
    return nlohmann::json::parse(text);
  }

 private:
  void require_success(const std::vector<std::string>& arguments) const {
    const Exit exit = run_there(arguments);
    INFO(exit.output);
    REQUIRE(exit.succeeded());
  }

  User user_;
};

std::string with_host_code(std::string source, const std::string& code) {
  const auto body = source.find('{', source.find("lab::saxpy")) + 1;
  return "#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n" + source.insert(body, code);
}

std::string feedback_in(const nlohmann::json& results) {
  return results.at("tests").at(0).at("output");
}

void check_as_student(const Autograder& autograder, const Lab& lab) {
  const auto check = [&](const fs::path& file) {
    return autograder.run_there(
        {"course/warpcamp", "check", "saxpy", "--device", "sim", "--file", file});
  };
  const Exit right = check(lab.solution().source);
  CHECK(right.status == 0);
  CHECK_THAT(right.output, ContainsSubstring("[x] coalesced"));
  CHECK(check(lab.starter().source).status == 1);
  CHECK_THAT(check(lab.vendor().value().source).output, ContainsSubstring("would do the exercise"));
  CHECK(autograder.run_there({"course/warpcamp", "check", "saxpy", "--solution"}).status != 0);

  if (!probe_gpu().problem.empty()) return;
  const Exit timed =
      autograder.run_there({"course/warpcamp", "check", "saxpy", "--file", lab.solution().source});
  CHECK_THAT(timed.output, ContainsSubstring("x the peer") && !ContainsSubstring("[ ] fast"));
}

void check_installation(const Autograder& autograder, const Lab& lab) {
  const User student;
  const std::string prefix = student.folder() / "site";
  for (const std::vector<std::string>& step :
       {std::vector<std::string>{"--build", "course/build/launcher", "--target",
                                 "warpcamp_programs"},
        {"--install", "course/build/launcher", "--prefix", prefix}}) {
    std::vector<std::string> command = {build_config::cmake};
    append(command, step);
    const Exit exit = autograder.run_there(command);
    INFO(exit.output);
    REQUIRE(exit.succeeded());
  }
  for (const fs::path& file : fs::recursive_directory_iterator(prefix))
    CHECK(file.filename() != "solution.cu");
  if (!fs::exists("/usr/share/modules/init/bash")) return;
  const char* script =
      R"(source /usr/share/modules/init/bash && module use "$0/share/modulefiles" &&
    module load warpcamp && warpcamp check saxpy --device sim --file "$1")";
  CHECK_THAT(autograder.run_there({"bash", "-c", script, prefix, lab.solution().source}).output,
             ContainsSubstring("PASS saxpy"));
}

void check_scores(const Autograder& autograder, const Lab& lab) {
  const std::string solution = read_file(lab.solution().source);
  const auto right =
      autograder.grade("my lab/Saxpy (1).cu", with_host_code(solution, R"(puts("<b>\xff");)"));
  CHECK(right.at("score") == 10);
  CHECK(right.at("tests").at(0).at("max_score") == 7.5);
  CHECK(right.at("tests").at(1).at("name") == "saxpy: coalesced");
  CHECK(right.at("tests").size() == 2);
  CHECK_THAT(feedback_in(right), ContainsSubstring("<b>"));
  for (const char* key : {"output_format", "test_output_format", "test_name_format"})
    CHECK(right.at(key) == "text");

  // Its lines claim to be those of a file that the student may not read.
  const User instructor;
  std::string secrets;
  for (int line = 0; line < 40; ++line) secrets += "hidden\n";
  const std::string directive = "#line 1 \"" + instructor.save("key", secrets).string() + "\"\n";
  const auto wrong =
      autograder.grade("saxpy.cu", directive + with_host_code(read_file(lab.starter().source), ""));
  CHECK(wrong.at("score") == 0);
  CHECK_THAT(feedback_in(wrong), ContainsSubstring("FAIL saxpy") && !ContainsSubstring("hidden"));

  const auto greedy =
      autograder.grade("saxpy.cu", with_host_code(solution,
                                                  "for (int i = 0; i < 1500; ++i) { void* volatile "
                                                  "p = malloc(1 << 20); memset(p, 1, 1 << 20); }"));
  CHECK(greedy.at("score") == 0);
  CHECK_THAT(feedback_in(greedy), ContainsSubstring("FAIL saxpy"));

  CHECK_THAT(feedback_in(autograder.grade("essay.pdf", "%PDF")),
             ContainsSubstring("There is no .cu file"));

  const auto unchecked = autograder.grade("saxpy.cu", "// needs: sm_120\n" + solution);
  CHECK_THAT(unchecked.at("output").get<std::string>(), ContainsSubstring("NOT GRADED: saxpy"));
  CHECK_FALSE(unchecked.at("tests").at(0).contains("score"));
  CHECK(unchecked.at("extra_data").at("not_graded") == nlohmann::json::array({"saxpy"}));

  // Only root can become another user.
  if (geteuid() != 0) return;
  const fs::path stray = autograder.results().replace_filename("stray");
  CHECK(
      autograder
          .grade("saxpy.cu", with_host_code(solution, "fopen(\"" + stray.string() + "\", \"w\");"))
          .at("score") == 10);
  CHECK_FALSE(fs::exists(stray));
}

}  // namespace

TEST_CASE("a handout builds and checks work, and its autograder scores by the rubric") {
#ifndef WARPCAMP_HAS_LIBARCHIVE
  SKIP("This build has no libarchive.");
#endif
  if (!has_simulator()) SKIP("This build has no simulator.");
  const Autograder autograder;
  const Lab lab = find_lab("saxpy");
  check_as_student(autograder, lab);
  check_scores(autograder, lab);
  check_installation(autograder, lab);
}

}  // namespace warpcamp::test
