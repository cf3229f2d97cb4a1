#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

void save_lab(const User& user, const std::string& place, const std::string& keys = {}) {
  user.save("labs/" + place + "/lab.json", R"({"format": 1, "title": "Mine")" + keys + '}');
}

}  // namespace

TEST_CASE("a course orders its tracks, and a lab's number its place in one") {
  const User user;
  save_lab(user, "week-1/b", R"(, "number": 1)");
  save_lab(user, "week-1/02-a");
  save_lab(user, "extra/c");
  save_lab(user, "essentials/d", R"(, "number": 99)");
  user.save("labs/course.json", "\xEF\xBB\xBF{\"format\": 1,\r\n\"tracks\": [\"week-1\"]}");
  const Course course(user.folder());
  std::vector<std::string> ids = {"c", "jacobi", "d", "topology", "thread-ids", "a", "b"};
  course.sort(ids, std::identity{});
  CHECK(ids == std::vector<std::string>{"b", "a", "thread-ids", "topology", "d", "jacobi", "c"});
  CHECK(course.find("a").ladder_folder() == fs::canonical(user.folder()) / "solutions/a");
}

TEST_CASE("a further course's lab stands in for ours, but one course has each id once") {
  const User user;
  save_lab(user, "week-1/saxpy");
  CHECK(Course(user.folder()).find("saxpy").title == "Mine");
  CHECK(Course(user.folder()).labs().size() == course_labs().size());
  save_lab(user, "week-2/saxpy");
  CHECK_THROWS_WITH(Course(user.folder()), ContainsSubstring("are called saxpy"));
}

TEST_CASE("a mistake in lab.json is refused by name") {
  const User user;
  CHECK_THROWS_WITH(Course(user.folder()), ContainsSubstring("is not a course"));
  const std::string goal = R"(, "goals": [{"name": "", "says": "", "at_most": 1, )";
  const std::map<std::string, std::string> mistakes = {
      {goal + R"("metric": "global_eficiency"}])", "Did you mean global_efficiency?"},
      {goal + R"("metric": "shuffles", "per": "element"}])", "Did you mean elements?"},
      {goal + R"("metric": "seconds"}])", "no metric \"seconds\""},
      {R"(, "libraries": ["cublass"])", "unknown library \"cublass\""},
      {R"(, "forbiden": [])", "unknown key \"forbiden\""},
      {std::string(1, '\0'), "UTF-16"}};
  for (const auto& [keys, words] : mistakes) {
    save_lab(user, "week-1/heat", keys);
    CHECK_THROWS_WITH(Course(user.folder()),
                      ContainsSubstring("heat/lab.json") && ContainsSubstring(words));
  }
}

}  // namespace warpcamp::test
