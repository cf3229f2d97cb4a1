#include "instructor/grading/policy.hpp"

#include <catch2/catch_test_macros.hpp>

#include <catch2/matchers/catch_matchers_string.hpp>
#include "common/text.hpp"
#include "instructor/grading/result.hpp"
#include "support/course.hpp"

namespace warpcamp::test {

TEST_CASE("a score counts the goals that the device can judge, and unchecked is no zero") {
  const Lab lab = find_lab("saxpy");
  const auto points = [&](const Result& result, bool on_gpu) {
    const auto score = score_of(default_rubric(lab), lab, result, on_gpu);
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
    return load_policy(folder.path() / "rubric.json", {lab}).total();
  };
  CHECK(total(rubrics_text({default_rubric(lab)}, {lab})) == 100);
  CHECK(total("\xEF\xBB\xBF{\"correct\": 7.5, // most\r\n\"goals\": {\"fast\": 2}}") == 9.5);
  for (const char* bad : {"", "[]", R"({"correct": -1})", R"({"correct": 1, "goal": {}})",
                          R"({"correct": 1, "goals": {"quick": 1}})", R"({"correct": "7"})",
                          R"({"partial": 50})", R"({"late": 10})", R"({"late": {"per day": 1}})",
                          R"({"labs": {"scan": {}}})", R"({"correct": 1e999})"}) {
    CHECK_THROWS_AS(total(bad), Refusal);
  }
  CHECK_THROWS_WITH(
      total("{\n\"correct\": 7,\n}"),
      Catch::Matchers::ContainsSubstring("line 3 is not JSON. Look there for a comma"));
}

TEST_CASE("cases earn partial credit, and speed earns points on a scale") {
  const Lab lab = find_lab("saxpy");
  const Rubric rubric{.correct = 80, .partial = 0.5, .speed = {20, 0.5, 1}};
  CHECK(score_of(rubric, lab, {.findings = {"wrong-value"}, .cases_share = 0.5}, true)
            .value()
            .points == 20);
  CHECK_FALSE(score_of(rubric, lab, {.findings = {"wrong-value"}}, true));
  CHECK(score_of(rubric, lab, {.speed = 0.75}, true).value().points == 90);
  CHECK(score_of(rubric, lab, {.speed = 3}, true).value().points == 100);
  CHECK(score_of(rubric, lab, {}, false).value().points == 100);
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
