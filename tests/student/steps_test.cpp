#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>
#include <regex>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/progress_file.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

void record_pass(const User& user, const std::string& id, const std::string& verdict = "pass") {
  update_progress(user.workspace(), [&](StudentRecord& record) {
    record.current = id;
    record.labs[id] = {.verdict = verdict, .passed = true};
  });
}

}  // namespace

TEST_CASE("a step starts from the student's own passing file, or else from the course's") {
  const User user;
  const fs::path file = user.workspace() / "transpose.unroll.cu";
  const std::string courses = read_file(find_lab("transpose").solution().source);
  const auto saw_solution = [&] {
    return read_progress(user.workspace()).of("transpose").saw_solution;
  };
  user.save(user.workspace() / "transpose.cu", "mine\r\n");

  SECTION("their own") {
    record_pass(user, "transpose");
    CHECK(contains(user.run({"lesson", "transpose:unroll"}).out, "your my work é/transpose.cu"));
    CHECK(read_file(file) == "mine\r\n");
    CHECK_FALSE(saw_solution());

    user.save(file, "half done");
    user.run({"lesson", "transpose:unroll"});
    CHECK(read_file(file) == "half done");
    user.run({"reset", "transpose:unroll", "--starter"});
    CHECK(read_file(file) == courses);
    CHECK(read_file(entries_of(user.workspace() / "backups").at(0)) == "half done");
    CHECK(saw_solution());
    user.run({"reset", "transpose:unroll"});
    CHECK(read_file(file) == "mine\r\n");
  }
  SECTION("the course's, where theirs no longer passes") {
    record_pass(user, "transpose", "fail");
    CHECK(contains(user.run({"lesson", "transpose:unroll"}).out, "the course's answer"));
    CHECK(read_file(file) == courses);
    CHECK(saw_solution());
  }
  CHECK(read_file(user.workspace() / "transpose.cu") == "mine\r\n");
}

TEST_CASE("a passed lab offers its first step, and no step blocks the next lab") {
  const User user;
  record_pass(user, "transpose");
  const std::string offer = user.run({}).out;
  CHECK(contains(offer, "Next is reduce"));
  CHECK(contains(offer, "lesson transpose:unroll"));

  CHECK(contains(user.run({"lesson", "transpose"}).out, "transpose:unroll"));

  record_pass(user, "transpose:unroll");
  const std::string climb = user.run({}).out;
  CHECK(contains(climb, "Next is transpose:large-tiles"));
  CHECK(contains(climb, "lesson reduce"));
  CHECK(contains(user.run({"hint"}).out, "Hint 1 of 3 for transpose:large-tiles"));
  CHECK(contains(user.run({"list"}).out, "[x] unroll  [ ] large-tiles  [ ] write-order"));

  const auto list = user.run({"list", "--json"}).json();
  const auto steps = list["labs"][5]["steps"];
  CHECK(steps[0]["id"] == "transpose:unroll");
  CHECK(steps[0]["passed"] == true);
  CHECK(steps[1]["passed"] == false);
  CHECK(list["labs"][0]["steps"] == nlohmann::json::array());
}

TEST_CASE("a step that is misnamed is refused with its right name") {
  const User user;
  for (const char* typed : {"transpose:2-large-tiles", "transpose:large", "transpose:larg-tiles",
                            "work/transpose.large-tiles.cu"}) {
    const Printed printed = user.run({"lesson", typed});
    CHECK(printed.status == 2);
    CHECK(contains(printed.err, "Did you mean transpose:large-tiles?"));
  }
}

TEST_CASE("a blank file has the lab's signature, and the old one is kept") {
  const User user;
  user.save(user.workspace() / "transpose.cu", "mine");
  user.run({"reset", "transpose", "--blank"});
  CHECK(read_file(entries_of(user.workspace() / "backups").at(0)) == "mine");
  CHECK(
      contains(read_file(user.workspace() / "transpose.cu"),
               "void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {"));
  for (const Lab& lab : course_labs()) {
    CAPTURE(lab.id);
    if (lab.extension != ".cu") {
      CHECK_THROWS(blank_text(lab));
      continue;
    }
    const auto definitions = [](const std::string& text) {
      return std::ranges::count_if(split_lines(text), [](const std::string& line) {
        return line.starts_with("void lab::");
      });
    };
    CHECK(definitions(blank_text(lab)) == definitions(starter_text(lab)));
  }
}

TEST_CASE("a rung is given with the ladders' headers written out, each once") {
  const TemporaryFolder course;
  const fs::path ladders = course.path() / "solutions";
  write_file(ladders / "b/shared.cuh", "#pragma once\n#include <cmath>\nint shared;\n");
  write_file(ladders / "a/own.cuh",
             "// Own.\n#pragma once\n\n#include \"../b/shared.cuh\"\n\nint own;\n");
  write_file(ladders / "a/1-x.cu",
             "// Why.\n#include \"../b/shared.cuh\"\n#include \"a.hpp\"\n#include "
             "\"own.cuh\"\n\nint x;\n");
  CHECK(whole_source({.course = course.path()}, ladders / "a/1-x.cu") ==
        "// Why.\n#include <cmath>\n\n#include \"a.hpp\"\n\nint shared;\n\n// Own.\n\nint "
        "own;\n\nint x;\n");
}

TEST_CASE("every ladder is made of steps, which the page of topics lists with their lab") {
  const std::string topics = read_file(course_folder() / "docs/topics.md");
  for (const Lab& lab : with_steps(course_labs())) {
    CAPTURE(lab.id);
    CHECK(lab.steps.size() == lab.rungs().size());
    CHECK(contains(topics, lab.lesson().lexically_relative(lab.course).string()));
  }
}

TEST_CASE("no answer drops what a CUDA call returns") {
  const std::regex bare_call(R"(^\s*((if|for) \(.*\) )?cuda(?!Grid|Trigger)[A-Z]\w+\(.*)");
  std::vector<std::string> found;
  for (const Lab& lab : course_labs()) {
    for (const Implementation& answer : lab.ladder()) {
      std::string before;
      for (const std::string& line : split_lines(whole_source(lab, answer.source))) {
        const bool continues = before.ends_with('(') || before.ends_with('=');
        if (!continues && contains(line, "cuda") && std::regex_match(line, bare_call))
          found.push_back(lab.id + '/' + answer.name + ':' + line);
        before = line;
      }
    }
  }
  CAPTURE(found);
  CHECK(found.empty());
}

}  // namespace warpcamp::test
