#include "instructor/grading/rubric.hpp"

#include <catch2/catch_test_macros.hpp>

#include "common/text.hpp"
#include "instructor/grading/result.hpp"
#include "support/course.hpp"

namespace warpcamp::test {

TEST_CASE("a score counts the goals that the device can judge, and unchecked is no zero") {
  const Lab lab = find_lab("saxpy");
  const auto points = [&](const Result& result, bool on_gpu) {
    const auto score = score_report(default_rubric(lab), report_of(result, lab, on_gpu));
    return score ? points_text(score->points) : "none";
  };
  CHECK(points({.goals = {{"coalesced", true}, {"fast", false}, {"many-blocks", true}}}, true) ==
        "90");
  CHECK(points({.goals = {{"coalesced", true}, {"many-blocks", true}}}, false) == "100");
  CHECK(points({.goals = {{"coalesced", false}, {"many-blocks", true}}}, false) == "88.89");
  CHECK(points({.goals = {{"coalesced", true}, {"many-blocks", true}}}, true) == "none");
  CHECK(points({.findings = {"race"}}, true) == "0");
  CHECK(points({.unchecked = "No room."}, false) == "none");
}

TEST_CASE("a rubric is read as it was typed, or refused") {
  const Lab lab = find_lab("saxpy");
  const TemporaryFolder folder;
  const auto total = [&](const std::string& text) {
    write_file(folder.path() / "rubric.json", text);
    return load_rubric(folder.path() / "rubric.json", lab).total();
  };
  CHECK(total(rubric_text(default_rubric(lab))) == 100);
  CHECK(total("\xEF\xBB\xBF{\"correct\": 7.5, // most\r\n\"goals\": {\"fast\": 2}}") == 9.5);
  for (const char* bad : {"", "[]", R"({"correct": -1})", R"({"correct": 1, "goal": {}})",
                          R"({"correct": 1, "goals": {"quick": 1}})", R"({"correct": "7"})"}) {
    CHECK_THROWS_AS(total(bad), Refusal);
  }
}

TEST_CASE("feedback quotes no file but the student's own") {
  const Lab lab = find_lab("saxpy");
  const Finding finding{.kind = Kind::race,
                        .file = lab.solution().source,
                        .line = 1,
                        .other_line = 1,
                        .other_file = lab.starter().source};
  const TemporaryFolder folder;
  const Result result = result_of(
      {.lab = lab, .file = folder.path() / "saxpy.cu", .outcome = {.findings = {finding}}});
  CHECK_FALSE(contains(result.text, "#include"));
  CHECK(result.findings == std::vector<std::string>{"race"});
}

}  // namespace warpcamp::test
