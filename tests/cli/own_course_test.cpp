// A lab outside the repository, and the mistakes that its author makes.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "common/text.hpp"
#include "saxpy_file.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

class Author : public User {
 public:
  Author() {
    need_a_device();
    environment["WARPCAMP_COURSE"] = "my $course, é";
    REQUIRE(run({"new", "week-1/heat-flow"}).status == 0);
  }

  fs::path path(const std::string& name) const {
    return folder() / environment.at("WARPCAMP_COURSE") / name;
  }

  /// What a command prints, on one line, while a file of the lab is changed.
  std::string with_change(const std::string& name, const std::string& from, const std::string& to,
                          const std::vector<std::string>& command, int status) const {
    const fs::path file = path("labs/week-1/heat-flow/" + name);
    const std::string before = read_file(file);
    std::string after = before;
    REQUIRE(contains(after, from));
    replace_all(after, from, to);
    write_file(file, after);
    const Printed printed = run(command);
    write_file(file, before);
    CHECK(printed.status == status);
    std::string text = printed.out + printed.err;
    replace_all(text, "\n        ", " ");
    return text;
  }
};

TEST_CASE("a mistake in a lab's problem gets a plain message") {
  const Author author;
  const auto checked_with = [&](const std::string& from, const std::string& to, int status) {
    std::string text =
        author.with_change("problem.hpp", from, to, {"check", "heat-flow", "--solution"}, status);
    CHECK(text.size() < 600);
    return text;
  };
  CHECK_THAT(checked_with("float* out, size_t n) {", "float* out, size_t n, int more) {", 3),
             ContainsSubstring("reference() in problem.hpp must take the parameters"));
  CHECK_THAT(checked_with("out[0] = in[0]", "out[0] = nothing", 3),
             ContainsSubstring("heat-flow/problem.hpp:24: 'nothing' was not declared"));
  CHECK_THAT(checked_with("vector_cases()", "matrix_cases()", 2),
             ContainsSubstring("A case has 2 sizes, but size_names in problem.hpp names only 1."));
  CHECK_THAT(
      checked_with("out[0] = in[0];", "out[0] = in[n == 31 ? size_t{1} << 44 : 0];", 3),
      ContainsSubstring("Segmentation fault. It was in the lab's own reference(), with n = 31."));
}

TEST_CASE("verify holds a lab to its own lesson and links, and goes on past a stale edit") {
  const Author author;
  const std::vector<std::string> verify = {"verify", "--seed", "7"};
  CHECK_THAT(author.with_change("problem.hpp", "in[i - 1]", "in[0]", verify, 1),
             ContainsSubstring("README.md is still the template's"));
  CHECK_THAT(author.with_change("README.md", "## Measure",
                                "[a](starter.cu) [b](gone.md#top)\n## Measure", verify, 1),
             ContainsSubstring("it lacks gone.md#top, which") && !ContainsSubstring("starter.cu"));

  write_file(author.path("tests/labs/heat-flow/a-stale.edit"), "// expect: race\n- no such code\n");
  write_file(author.path("tests/labs/heat-flow/b-silent.cu"), "// It says nothing.\n");
  const Printed printed = author.run(verify);
  CHECK(printed.status == 1);
  CHECK_THAT(printed.out, ContainsSubstring("it has no `// expect:` line"));
  CHECK_THAT(printed.out, ContainsSubstring("a-stale.edit\n") &&
                              ContainsSubstring("must occur exactly once") &&
                              ContainsSubstring("ok    reversed") && !ContainsSubstring("saxpy"));
}

}  // namespace
}  // namespace warpcamp::test
