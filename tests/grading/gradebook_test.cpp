#include "instructor/grading/gradebook.hpp"

#include <catch2/catch_test_macros.hpp>

#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "instructor/grading/names.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

// José, number 11, has 85 of 100. Ann, number 12, has no score.
FilledGradebook filled(const std::string& text, Origin origin, const std::string& column = "") {
  const TemporaryFolder folder;
  write_file(folder.path() / "export.csv", text);
  const bool numbered = origin != Origin::plain;
  Grades grades{
      .max_score = 100,
      .students = {
          {.student = "José",
           .id = numbered ? "11" : "",
           .score = 85,
           .name = "José Müller",
           .origin = origin},
          {.student = "Ann", .id = numbered ? "12" : "", .name = "Ann Lee", .origin = origin}}};
  return Gradebook(folder.path() / "export.csv", {"saxpy"}, column).fill(grades, {"", ""}, false);
}

Gradebook exported(const std::string& name, const std::string& lab,
                   const std::string& column = "") {
  return {course_folder() / "tests/grading/gradebooks" / (name + ".csv"), {lab}, column};
}

Grade scored(const std::string& name, const std::string& id, Origin origin, double score) {
  return {.student = name, .id = id, .score = score, .name = name, .origin = origin};
}

FilledGradebook fill_in(const Gradebook& gradebook, const std::vector<Grade>& students,
                        bool overwrite = false) {
  Grades grades{.max_score = 100, .students = students};
  return gradebook.fill(grades, std::vector<std::string>(students.size(), "a < \"é\""), overwrite);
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
  expect_score("Spring term\rStudent\tID\tLab 2 (2)\rPoints\t\t100\rM\t11\t#", Origin::canvas, "85",
               "lab 2");
  CHECK(filled("Student,ID,Section,Saxpy (2)\nPoints,,,5\nM,11,A,\nL,12,A,\nN,13\n", Origin::canvas)
            .notes.back() == "N has no submission.");
}

TEST_CASE("Moodle's worksheet is filled in whatever its language") {
  expect_score(
      "Identifier,Full name,Status,Grade,Maximum Grade,Notes\n"
      "Participant 11,Jose Muller,Submitted,#,100.00,\"two\nlines, \"\"quoted\"\"\"\n",
      Origin::moodle, "85");
  expect_score(
      "ID,Vollst\xE4ndiger Name,Status,Bewertung,Bestwertung\n"
      "Teilnehmer/in11,Jose Muller,Abgegeben,#,\"10,00\"\nTeilnehmer/in12,Ann "
      "Lee,Abgegeben,,\"10,00\"\n",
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
        "Student,ID,Saxpy (1)\nMax,,1E+01\nM,11,\n", "Student,ID,Saxpy (1)\nM,11,\n",
        "Student,ID,Saxpy (1)\nMax,,0\nM,11,\n",
        "Identifier,Name,Grade,Maximum Grade\nParticipant 11,M,,\n",
        "Identifier,Name,Grade,Scale\nParticipant 11,M,,Good\n"}) {
    CHECK_THROWS_AS(filled(bad, Origin::canvas), Refusal);
  }
}

TEST_CASE("a team's score goes to its members, and not to the participant of that number") {
  const Gradebook teams = exported("moodle-teams", "saxpy");
  const auto lines = split_lines(fill_in(teams, {scored("Team A", "3", Origin::moodle, 80)}).text);
  CHECK(std::ranges::count_if(lines, [](auto& line) { return contains(line, "\"Team A\",80,"); }) ==
        2);
  CHECK(contains(lines.back(), "\"Team B\",,"));
  const FilledGradebook stranger = fill_in(teams, {scored("Team C", "3", Origin::moodle, 80)});
  CHECK_FALSE((stranger.is_complete || contains(stranger.text, ",80,")));
  CHECK(contains(join(stranger.notes, " "), "participant 3 is Cy Diaz"));
}

TEST_CASE("Canvas's numbers are found after two columns of names, and with a point") {
  CHECK(contains(fill_in(exported("canvas-lastfirst", "saxpy"),
                         {scored("doejane", "1234", Origin::canvas, 85)})
                     .text,
                 "jdoe,A,8.5,"));
  CHECK(contains(fill_in(exported("canvas-whole-numbers-with-point", "saxpy"),
                         {scored("doejane", "1001", Origin::canvas, 85)})
                     .text,
                 "u1001,CS 483,8.5,"));
  CHECK_FALSE(
      fill_in(exported("canvas-lastfirst", "saxpy"), {scored("doejane", "9", Origin::canvas, 85)})
          .is_complete);
}

TEST_CASE("what somebody else has entered stays, unless it is to be overwritten") {
  CHECK_THROWS_AS(exported("canvas-quiz", "transpose"), Refusal);
  const Gradebook lab = exported("canvas-quiz", "transpose", "Lab 5");
  std::vector students = {scored("kim", "1006", Origin::canvas, 0),
                          scored("singh", "1007", Origin::canvas, 0),
                          scored("li", "1003", Origin::canvas, 50)};
  const FilledGradebook kept = fill_in(lab, students);
  CHECK_FALSE(kept.is_complete);
  for (const char* cells : {"u1006,CS 483,,18.00,", "u1007,CS 483,,EX,", "u1003,CS 483,,10,"})
    CHECK(contains(kept.text, cells));
  CHECK(contains(join(kept.notes, " "), "Singh, Raj was not entered: somebody else's EX stays"));
  CHECK(contains(fill_in(lab, students, true).text, "u1007,CS 483,,0,"));
  students[0].entered = {18};
  CHECK(contains(fill_in(lab, students).text, "u1006,CS 483,,0,"));

  const std::string other_work = "Student,ID,Saxpy proof (1)\nPoints,,5\nM,11,\nL,12,4\nN,13,3\n";
  CHECK(filled(other_work, Origin::canvas).text == other_work);
}

TEST_CASE("Moodle's worksheet gives the scale and the lateness, and takes the feedback as text") {
  const Gradebook worksheet = exported("moodle-empty-max", "saxpy");
  const Grade jane = scored("Jane Doe", "17", Origin::moodle, 100);
  const std::string text = fill_in(worksheet, {jane}).text;
  CHECK(contains(text, " - ,10,,Yes"));
  CHECK(contains(text, "a &#60; &#34;&#233;&#34;</pre>\""));
  CHECK_FALSE(worksheet.days_late(jane));
  CHECK(worksheet.days_late(scored("José García", "18", Origin::moodle, 0)) == 4);
}

TEST_CASE("a repository is matched by the longest GitHub name that it ends in") {
  const User user;
  const Gradebook roster(
      user.save(
          "roster.csv",
          "identifier,github_username,name,Score / 10\ns1,Lee,Bo Lee,\ns2,ann-lee,Ann Lee,\n"),
      {"saxpy"}, "4");
  CHECK(fill_in(roster, {scored("lab-1-Ann-Lee", "", Origin::clone, 85)})
            .text.ends_with("Bo Lee,\ns2,ann-lee,Ann Lee,8.5\n"));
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
