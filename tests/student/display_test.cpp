#include <catch2/catch_test_macros.hpp>

#include "cli/terminal/difference.hpp"
#include "cli/terminal/markdown.hpp"
#include "cli/terminal/terminal.hpp"
#include "common/text.hpp"
#include "engine/course/lab.hpp"
#include "support/course.hpp"

namespace warpcamp::test {
namespace {

std::string rendered(const std::string& markdown, std::size_t width = 30) {
  if (cli::has_colour()) SKIP("This compares plain text: set NO_COLOR.");
  return cli::render_markdown(markdown, width, "/nowhere");
}

}  // namespace

TEST_CASE("Markdown's blocks are laid out for the width") {
  CHECK(rendered("# Title\n\nOne two three\nfour five six seven eight\n") ==
        "Title\n=====\n\nOne two three four five six\nseven eight\n");
  CHECK(rendered("- one two three four five six\n  seven\n- b\n") ==
        "  - one two three four five\n    six seven\n  - b\n");
  CHECK(rendered("1. a\n2. b\n") == "  1. a\n  2. b\n");
  CHECK(rendered("It stops at\n33. Why?\n") == "It stops at 33. Why?\n");
  CHECK(rendered("```text\n# a *b*\n\n| c\n```\n", 5) == "    # a *b*\n\n    | c\n");
  CHECK(rendered("| n | Meaning |\n| --: | --- |\n| 100 | é \\| two three four five |\n", 24) ==
        "    n  Meaning\n  ---  -----------------\n  100  é | two three\n       four five\n");
}

TEST_CASE("Markdown's marks go, and C++'s stay") {
  CHECK(rendered("*a* **b** _c_ `*d*`") == "a b c `*d*`\n");
  CHECK(rendered("a * b * c, sm_count_, x[i] \\*") == "a * b * c, sm_count_, x[i] *\n");
  CHECK(rendered("[a](https://example.org) [b](gone.md)") == "a (https://example.org) b\n");
}

TEST_CASE("Markdown's lists hold other blocks, and its links may stand apart") {
  CHECK(rendered("- a\n  - b\n\n  ```\n  c\n  ```\n") == "  - a\n      - b\n\n        c\n");
  CHECK(rendered("[a][site] &lt;\n\n[site]: https://example.org") == "a (https://example.org) <\n");
}

TEST_CASE("every lesson's prose fits a narrow terminal") {
  for (const Lab& lab : course_labs()) {
    for (const std::string& line : split_lines(rendered(read_lesson(lab).text, 60))) {
      INFO(lab.id << ": " << line);
      const bool is_code_or_table = line.starts_with("  ");
      if (!is_code_or_table && contains(line, " ")) CHECK(display_width(line) <= 60);
      CHECK_FALSE(contains(line, "```"));
    }
  }
}

TEST_CASE("a comparison matches lines up, in one column or two") {
  if (cli::has_colour()) SKIP("This compares plain text: set NO_COLOR.");
  const cli::Listing mine{"mine", "a\n// café\nc\n"};
  const cli::Listing answer{"answer", "a\n" + std::string(70, 'x') + "\n\tc\n"};
  CHECK(cli::comparison_text(mine, answer, 80) ==
        "- mine\n+ answer\n\n  a\n- // café\n+ " + std::string(70, 'x') + "\n      c\n");
  const auto rows = split_lines(cli::comparison_text(mine, answer, 123));
  REQUIRE(rows.size() == 5);
  for (const std::string& row : rows) {
    CHECK(display_width(row.substr(0, row.find('|'))) == 61);
    CHECK(display_width(row) <= 123);
  }
}

TEST_CASE("users' text reaches the terminal as harmless UTF-8") {
  CHECK(printable("café caf\xE9 \033[2J \xC2\x9B") == "café caf? ?[2J ?");
  CHECK(display_width("é日本") == 5);
  CHECK(fitted("é日本", 4) == "é日");
}

}  // namespace warpcamp::test
