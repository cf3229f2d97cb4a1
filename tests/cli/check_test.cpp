#include "saxpy_file.hpp"

namespace warpcamp::test {
namespace {

TEST_CASE("every kind of bad file gets a verdict, and the next check works") {
  need_a_device();
  const User user;
  const auto syntax = first_finding(check_saxpy(user, saxpy_file("int broken = ;")));
  CHECK(syntax.at("kind") == "compile-error");
  CHECK(syntax.at("file") == "saxpy.cu");
  CHECK(syntax.at("line") == 6);

  const auto empty = first_finding(check_saxpy(user, ""));
  CHECK(empty.at("kind") == "compile-error");
  CHECK(says(empty, "must define the function"));

  const auto crash = first_finding(check_saxpy(user, saxpy_file("", "__builtin_trap();")));
  CHECK(crash.at("kind") == "crash");
  CHECK(crash.at("case") == "n = 1");

  const auto printed = check_saxpy(user, saxpy_file("", "std::puts(\"not JSON\");"));
  const auto report = printed.json();
  CHECK(printed.status == 0);
  CHECK(report.at("format") == 1);
  CHECK(report.at("lab") == "saxpy");
  CHECK(report.at("seed") == 7);
  CHECK(report.at("verdict") == "pass");
  CHECK(report.at("findings").empty());
  CHECK(report.at("results").is_object());
  CHECK(report.at("output").get<std::string>().starts_with(
      "With n = 1:\nnot JSON\nnot JSON\nWith n ="));
  CHECK(report.at("goals").at(1).at("name") == "fast");
  CHECK(report.at("goals").at(1).at("met").is_null() == (report.at("device") == "sim"));
}

TEST_CASE("asked for a GPU where none is visible, check compiles the file and exits with 3") {
  User user;
  user.environment["CUDA_VISIBLE_DEVICES"] = "";
  const auto printed = user.run({"check", "saxpy", "--solution", "--device", "gpu", "--json"});
  CHECK(printed.status == 3);
  CHECK(printed.json().at("verdict") == "unchecked");
  CHECK(says(printed.json().at("reason"), "It compiles, but cannot be run. There is no GPU"));
  CHECK(user.run({"bench", "saxpy"}).status == 3);
}

}  // namespace
}  // namespace warpcamp::test
