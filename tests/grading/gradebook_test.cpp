#include "instructor/grading/gradebook.hpp"

#include <catch2/catch_test_macros.hpp>

#include "common/status.hpp"
#include "common/text.hpp"
#include "instructor/grading/names.hpp"

namespace warpcamp::test {
namespace {

// José, number 11, has 85 of 100. Ann, number 12, has no score.
FilledGradebook filled(const std::string& text, Origin origin, const std::string& column = "") {
  const TemporaryFolder folder;
  write_file(folder.path() / "export.csv", text);
  const bool numbered = origin != Origin::plain;
  const std::vector<Submission> students = {
      {.name = "José Müller", .id = numbered ? "11" : "", .origin = origin},
      {.name = "Ann Lee", .id = numbered ? "12" : "", .origin = origin}};
  const Grades grades{.max_score = 100,
                      .students = {{.student = "José", .score = 85}, {.student = "Ann"}}};
  return Gradebook(folder.path() / "export.csv", "saxpy", column).fill(students, grades);
}

// The file is given with a # where the score belongs.
void expect_score(std::string text, Origin origin, const std::string& score,
                  const std::string& column = "") {
  const auto place = text.find('#');
  const std::string result = filled(text.erase(place, 1), origin, column).text;
  CHECK(result == text.insert(place, score));
}

}  // namespace

TEST_CASE("Canvas's export changes in one cell, however it was saved") {
  expect_score(
      "Student,ID,Quiz (1),Saxpy (2)\n Points Possible,,5.00,10.00\n\"M, J\",11,1.50,#\n\"L, "
      "A\",12,,7\n",
      Origin::canvas, "8.5");
  expect_score(
      "\xEF\xBB\xBFTeilnehmer;Kennung;Saxpy (2)\r\n;;Manuell\r\nPunkte;;10,00\r\n;;\r\nM, "
      "J;11;#\r\n\r\n",
      Origin::canvas, "8,5");
  expect_score("Spring term\rStudent\tID\tLab 2 (2)\rM\t11\t#", Origin::canvas, "85", "lab 2");
  CHECK(filled("Student,ID,Section,Saxpy (2)\nM,11,A,\nL,12,A,\nM,13\n", Origin::canvas)
            .notes.back() == "M 13 has no submission.");
}

TEST_CASE("Moodle's worksheet is filled in whatever its language") {
  expect_score(
      "Identifier,Full name,Status,Grade,Maximum Grade,Notes\n"
      "Participant 11,X,Submitted,#,100.00,\"two\nlines, \"\"quoted\"\"\"\n",
      Origin::moodle, "85");
  expect_score(
      "ID,Vollst\xE4ndiger Name,Status,Bewertung,Bestwertung\n"
      "Teilnehmer/in11,X,Abgegeben,#,\"10,00\"\nTeilnehmer/in12,Y,Abgegeben,,\"10,00\"\n",
      Origin::moodle, "\"8,5\"");
}

TEST_CASE("a class list is matched by name, and never by a guess") {
  expect_score("First,Last,Score\nJos\xE9,M\xFCller,#\n", Origin::plain, "85");
  expect_score("Name,Score\n\"MU\xCC\x88LLER, Jose\",#\n", Origin::moodle, "85");
  const std::string twins = "Name,Score\nJose Muller,\nJosé Müller,\n";
  CHECK(filled(twins, Origin::plain).text == twins);
  CHECK(contains(join(filled(twins, Origin::plain).notes, " "), "several rows match"));
}

TEST_CASE("a gradebook that cannot be filled in is refused") {
  for (const char* bad :
       {"", "Student,ID,Quiz (1)\nM,11,\n", "Student,ID,Saxpy (1),Saxpy 2 (2)\nM,11,,\n",
        "Student,ID,Saxpy (1)\nM,11,\"\nL,12,\n", "Student,ID,Saxpy (1)\nMax,,1.000\nM,11,\n",
        "Student,ID,Saxpy (1)\nMax,,1E+01\nM,11,\n"}) {
    CHECK_THROWS_AS(filled(bad, Origin::canvas), Refusal);
  }
}

TEST_CASE("a student's text is no formula in a spreadsheet") {
  CHECK(text_cell("=1+1") == "'=1+1");
  CHECK(text_cell(" @a,\"b\"") == "\"' @a,\"\"b\"\"\"");
  CHECK(text_cell("José") == "José");
}

TEST_CASE("a name is the same with and without its accents, however they are stored") {
  for (const char* name : {"Nguyễn Thị Ánh Đường", "Nguye\u0302\u0303n Thi\u0323 \xC1nh Duong"}) {
    CHECK(name_key(name) == name_key("Duong, Nguyen Thi Anh"));
  }
  CHECK(plain_words("Łódź Ørsted-Straße 2") ==
        std::vector<std::string>{"lodz", "orsted", "strase", "2"});
  CHECK(name_key("हरि") != name_key("हर"));
}

}  // namespace warpcamp::test
