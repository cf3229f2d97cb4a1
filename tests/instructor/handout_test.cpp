#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <map>
#include <set>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/lab.hpp"
#include "engine/course/progress_file.hpp"
#include "instructor/handout/course_copy.hpp"
#include "samples.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

// Each run of three lines of code, without spaces or comments. Single lines recur by chance.
std::set<std::string> passages_of(const std::string& text) {
  std::vector<std::string> lines;
  for (std::string line : split_lines(text)) {
    line = line.substr(0, line.find("//"));
    std::erase(line, ' ');
    if (line.size() > 20 && !line.starts_with("#include")) lines.push_back(line);
  }
  std::set<std::string> passages;
  for (std::size_t i = 2; i < lines.size(); ++i)
    passages.insert(lines[i - 2] + lines[i - 1] + lines[i]);
  return passages;
}

// What the solutions and the rungs have, and no lesson or starter gives away.
std::map<std::string, fs::path> passages_of_answers() {
  std::map<std::string, fs::path> answers;
  const Course with_fixtures(course_folder() / "tests/fixtures");
  auto labs = course_labs();
  for (const char* id : {"template", "fixture-devices", "fixture-shapes", "fixture-training"})
    labs.push_back(with_fixtures.find(id));
  for (const Lab& lab : labs) {
    auto files = lab.rungs();
    files.push_back(lab.solution());
    for (const auto& file : files) {
      for (const std::string& passage : passages_of(whole_source(lab, file.source)))
        answers[passage] = file.source;
    }
  }
  for (const Lab& lab : with_steps(course_labs())) {
    const std::string given = (lab.step ? "" : starter_text(lab)) + read_lesson(lab).text;
    for (const std::string& passage : passages_of(given)) answers.erase(passage);
  }
  return answers;
}

}  // namespace

TEST_CASE("no file of a handout holds a passage of any answer") {
  const auto answers = passages_of_answers();
  REQUIRE(answers.size() > 100);
  const Bundle bundle = course_without_answers(course_labs(), 2);
  std::vector<std::string> leaks;
  for (const auto& [path, file] : bundle) {
    for (const std::string& passage : passages_of(file.content)) {
      if (answers.contains(passage))
        leaks.push_back(path.string() + " quotes " + answers.at(passage).string());
    }
    if (path.extension() == ".md" && contains(file.content, "../solutions/"))
      leaks.push_back(path.string() + " links to a ladder");
  }
  CAPTURE(leaks);
  CHECK(leaks.empty());
}

TEST_CASE("whatever a lab's file in a handout includes is in it too") {
  const Bundle bundle = course_without_answers(course_labs(), 2);
  CHECK(bundle.contains("labs/ai/attention/peer.cu"));
  for (const auto& [path, file] : bundle) {
    if (*path.begin() != "labs") continue;
    for (const std::string& line : split_lines(file.content)) {
      if (!line.starts_with("#include \"")) continue;
      const auto start = line.find('"') + 1;
      // The lab's folder is on the include path, also for what lies in steps/.
      const fs::path folder = path.parent_path().filename() == "steps"
                                  ? path.parent_path().parent_path()
                                  : path.parent_path();
      const fs::path header = folder / line.substr(start, line.rfind('"') - start);
      CAPTURE(path, header);
      CHECK(bundle.contains(header.lexically_normal()));
    }
  }
}

TEST_CASE("a handout has the chosen labs, their peers and two hints") {
  const User user;
  REQUIRE(user.run({"handout", "for the class", "reduce", "saxpy"}).status == 0);
  const fs::path copy = user.folder() / "for the class";
  for (const char* absent :
       {"solutions", "tests", "benchmarks", "work", "build", ".git", "labs/template"}) {
    CHECK_FALSE(fs::exists(copy / absent));
  }
  const auto folders = entries_of(copy / "labs/essentials");
  REQUIRE(folders.size() == 2);
  std::set<std::string> names;
  for (const fs::path& file : entries_of(folders.front())) names.insert(file.filename());
  CHECK(names == std::set<std::string>{"README.md", "benchmark.cpp", "figures", "lab.json",
                                       "peer.cu", "problem.hpp", "reduce.hpp", "starter.cu",
                                       "steps", "ways"});
  CHECK(entries_of(folders.front() / "ways/numba", ".py") ==
        std::vector{folders.front() / "ways/numba/starter.py"});
  auto expected = read_lesson(find_lab("reduce")).hints;
  expected.pop_back();
  CHECK(read_lesson({.folder = folders.front()}).hints == expected);
}

TEST_CASE("in a handout, a step starts only from the student's own passing file") {
  const User user;
  REQUIRE(user.run({"handout", "copy", "transpose:large-tiles"}).status == 0);
  const auto run = [&](std::vector<std::string> words) {
    append(words, {"--course", "copy"});
    return user.run(words);
  };
  const std::string step = "transpose:unroll";
  CHECK(read_lesson(Course(user.folder() / "copy").find(step)).hints.size() == 2);
  for (const std::vector<std::string>& words : {std::vector<std::string>{"check", step},
                                                {"check", step, "--starter"},
                                                {"reset", step, "--starter"},
                                                {"solution", step, "--yes"},
                                                {"lesson", step}}) {
    const Printed printed = run(words);
    CHECK(printed.status == 2);
    CHECK(contains(printed.err, "This copy of the course comes without"));
  }
  const fs::path file = user.workspace() / "transpose.unroll.cu";
  CHECK_FALSE(fs::exists(file));

  user.save(user.workspace() / "transpose.cu", "mine");
  update_progress(user.workspace(),
                  [](auto& record) { record.labs["transpose"].verdict = "pass"; });
  CHECK(run({"lesson", step}).status == 0);
  CHECK(read_file(file) == "mine");
}

TEST_CASE("a peer is withheld unless the lab forbids its library") {
  Lab lab = find_lab("transpose");
  CHECK_FALSE(peer_is_an_answer(lab));
  lab.forbidden = {"cub"};  // Its peer is cuBLAS.
  CHECK(peer_is_an_answer(lab));
  for (const auto& entry : course_without_answers({lab}, 0))
    CHECK(entry.first.filename() != "peer.cu");
}

TEST_CASE("what a lab does not declare stays out of a handout, and the instructor is told") {
  const User user;
  REQUIRE(user.run({"new", "week-1/heat", "--course", "mine"}).status == 0);
  const std::string lab = "mine/labs/week-1/heat/";
  user.save(lab + "demo.cu", "int main() {}\n");
  user.save(lab + "parts/shape.hpp", "");
  user.save(lab + "parts/answer.cu", "");
  user.save("mine/solutions/heat/vendor.cu", "#include <cub/cub.cuh>\n");
  const auto hand_out = [&](const std::string& folder, const std::string& keys) {
    user.save(lab + "lab.json", R"({"format": 1, "title": "", "forbidden": ["cub"])" + keys + '}');
    const Printed printed = user.run({"handout", folder, "heat", "--course", "mine"});
    std::set<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(user.folder() / folder / "labs"))
      if (entry.path().extension() == ".cu" || entry.path().stem() == "shape")
        names.insert(entry.path().filename());
    return std::pair(names, printed.out);
  };
  const auto [by_default, told] = hand_out("a", "");
  CHECK(by_default == std::set<std::string>{"shape.hpp", "starter.cu"});
  CHECK_THAT(told, ContainsSubstring("demo.cu is left out") && ContainsSubstring("handout_peer"));
  CHECK(hand_out("b",
                 R"(, "handout": ["demo.cu", "solution.cu", "../../../solutions/heat/1-vectors.cu"],
                         "peer_libraries": ["cub"], "handout_peer": ["vendor.cu"])")
            .first == std::set<std::string>{"demo.cu", "peer.cu", "shape.hpp", "starter.cu"});
}

TEST_CASE("a lesson loses its later hints and its dead links, and nothing else") {
  const std::string first = "Text\n\n## Hints\n\n<details>\nOne\n</details>\n";
  const std::string lesson = first + "\n<details open>\nTwo\n</details>\n";
  CHECK(with_first_hints(lesson, 2) == lesson);
  CHECK(with_first_hints(lesson, 1) == first);
  CHECK(with_first_hints(lesson, 0) == "Text\n");

  const std::string kept =
      "[a](a.hpp#top), [b](https://example.org/b), [c](#c), [=](int i), f[0](x)";
  const auto shipped = [](const fs::path& target) { return target == "labs/a.hpp"; };
  CHECK(without_dead_links(kept + " [tuned\nones](../solutions/a), [x](../x.md)", "labs/README.md",
                           shipped) == kept + " tuned\nones (in your instructor's copy), x");
}

TEST_CASE("a handout leaves what is there alone, and writes nothing after a mistake") {
  const User user;
  const fs::path own = user.save("taken/.notes", "mine");
  const fs::path zip = user.save("autograder.zip", "mine");
  user.save("rubric.json", R"({"correct": 10, "goals": {"fsat": 1}})");
  const std::map<std::vector<std::string>, std::string> mistakes = {
      {{"handout", "taken"}, "is in use"},
      {{"handout", "taken/.notes"}, "is in use"},
      {{"handout", "--gradescope"}, "autograder.zip exists"},
      {{"handout"}, "Say where"},
      {{"handout", "saxpy"}, "The folder comes before the labs"},
      {{"handout", "new", "saxpi"}, "Did you mean saxpy?"},
      {{"handout", "new", "template"}, "not a lab of the course"},
      {{"handout", "new", "mpi-halo", "directives", "stdpar", "--gradescope"},
       "lacks what it takes"},
      {{"handout", "new", "--hints", "4"}, "--hints"},
      {{"handout", "new", "saxpy", "--gradescope", "--rubric", "rubric.json"},
       "has no goal \"fsat\""}};
  for (const auto& [arguments, cause] : mistakes) {
    const Printed printed = user.run(arguments);
    CHECK(printed.status == 2);
    CHECK_THAT(printed.err, ContainsSubstring(cause));
  }
  CHECK(entries_of(user.folder()) ==
        std::vector{zip, user.folder() / "rubric.json", own.parent_path()});
  CHECK(entries_of(own.parent_path()) == std::vector{own});
  CHECK(read_file(own) + read_file(zip) == "minemine");
}

}  // namespace warpcamp::test
