#include "instructor/grading/marking.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "common/text.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

constexpr const char* weights =
    R"("correct": 10, "labs": {"saxpy": {"weight": 1}, "scan": {"weight": 3}})";

// Doe has saxpy right, on time or late, and scan as `scan` says.
std::string score_with(const std::string& rules, const std::string& overrides, bool late = false,
                       const std::optional<Result>& scan = Result{}) {
  const User user;
  const std::vector labs = {find_lab("saxpy"), find_lab("scan")};
  const Assignment assignment{
      labs, load_policy(user.save("rubric.json", '{' + rules + weights + '}'), labs)};
  std::vector<Grade> students = {
      {.student = "doejosé", .id = "12", .parts = {{.late = late}, {.is_missing = !scan}}},
      {.student = "roe"}};
  const auto assigned = assign_overrides(
      load_overrides(user.save("overrides.csv", overrides), labs), students, nullptr);
  mark(students[0], {Result{}, scan}, {assigned[0]}, assignment);
  return students[0].excused ? "excused"
         : students[0].score ? points_text(*students[0].score)
                             : "none";
}

}  // namespace

TEST_CASE("labs count by their weights, and one that is missing waits for the instructor") {
  CHECK(score_with("", "") == "100");
  CHECK(score_with("", "", false, Result{.findings = {"race"}}) == "25");
  CHECK(score_with("", "", false, std::nullopt) == "none");
  CHECK(score_with(R"("missing_is_zero": true,)", "", false, std::nullopt) == "25");
  CHECK(score_with("", "id,lab,excused\n12,scan,yes", false, std::nullopt) == "100");
  CHECK(score_with("", "id,lab,score\n12,scan,15", false, std::nullopt) == "40");
  CHECK(score_with("", "id,excused\n12,TRUE") == "excused");
}

TEST_CASE("lateness costs what the rubric says, less any extension, and is never guessed") {
  const std::string by_day = R"("late": {"per_day": 10, "most": 40},)";
  CHECK(score_with("", "", true) == "100");
  CHECK(score_with(R"("late": {"percent": 20},)", "", true) == "95");
  CHECK(score_with(by_day, "", true) == "none");
  CHECK(score_with(by_day, "id,days_late\n12,1.5") == "80");
  CHECK(score_with(by_day, "id,days_late\n12,9") == "60");
  CHECK(score_with(by_day, "id,days_late,extension\n12,3,1") == "80");
  CHECK(score_with(by_day, "id,extension\n12,yes", true) == "100");
}

TEST_CASE("overrides give the same score however a spreadsheet saved them, or a message") {
  for (const char* saved :
       {"student,add\ndoejosé,-2.5",
        "\uFEFFStudent;ID;Add;\r\n\"Doe, Jos\xE9\";12,0;-2,5;\r\n;;;\r\nroe;;;\r\n",
        "ID\tadd\tcomment\r12.0\t\u22122.50\tsee me"}) {
    CAPTURE(saved);
    CHECK(score_with("", saved) == "97.5");
  }
  const auto refuses = [](const std::string& overrides, const char* words) {
    CHECK_THROWS_WITH(score_with("", overrides), Catch::Matchers::ContainsSubstring(words));
  };
  refuses("student,add\ndoejane,1", "fits nobody");
  refuses("student,id,add\ndoejosé,13,1", "fits nobody");
  refuses("id,excuse\n12,yes", "stands under \"excuse\"");
  refuses("id,excused\n12,maybe", "takes yes or no");
  refuses("id,score\n12,80%", "takes a plain number");
  refuses("id,score\n12,120", "the most is 100");
  refuses("id,extension\n12,5.10.2026", "takes a plain number");
  refuses("id,add\n12,2,5", "stands under");
  refuses("id,add\n12,1\n12,2", "two rows");
  refuses("id,lab,add\n12,sort,1", "not a lab of this assignment");
  refuses("PK\3\4", "workbook");
}

TEST_CASE("a match is a likely copy if it is rare or long, and never if it is the starter") {
  Fingerprints students = {{"a", {"rare", 50}}, {"b", {"rare", 50}},  {"c", {"public", 400}},
                           {"d", {"own", 50}},  {"e", {"given", 50}}, {"f", {"given", 50}}};
  for (int i = 0; i < 20; ++i) students["common " + std::to_string(i)] = {"common", 50};
  CHECK(likely_copies(students, {{"solution", {"public"}}, {"starter", {"given"}}}) ==
        std::vector<std::string>{
            "c: the same 400 instructions as the public solution, which 1 of 26 students have.",
            "a; b: the same 50 instructions, which 2 of 26 students have."});
}

}  // namespace warpcamp::test
