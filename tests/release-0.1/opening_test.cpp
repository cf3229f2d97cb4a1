#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

fs::path stored(const fs::path& name) { return course_folder() / "tests/release-0.1" / name; }

struct Upgrader : User {
  Upgrader() {
    fs::copy(stored(""), folder(), fs::copy_options::recursive);
    environment["WARPCAMP_WORKSPACE"] = folder() / "workspace";
  }

  nlohmann::json json_in(const fs::path& name) const {
    return nlohmann::json::parse(read_file(folder() / name));
  }
};

TEST_CASE("a workspace keeps its files and its progress") {
  need_a_device();
  const Upgrader user;
  auto expected = user.json_in("workspace/progress.json");
  CHECK(user.run({"list", "--json"}).json().at("current") == "transpose");
  CHECK(user.run({"check", "saxpy", "--device", "sim"}).status == 0);
  const auto progress = user.json_in("workspace/progress.json");
  expected["current"] = "saxpy";
  expected["labs"]["saxpy"].update(
      {{"attempts", 3}, {"checked_at", progress["labs"]["saxpy"]["checked_at"]}});
  CHECK(progress == expected);
  for (const fs::path& file : fs::recursive_directory_iterator(stored("workspace"))) {
    if (file.extension() != ".cu") continue;
    CHECK(read_file(user.folder() / file.lexically_relative(stored(""))) == read_file(file));
  }
}

TEST_CASE("grading resumes, and checks only what has changed") {
  if (!has_simulator()) SKIP("This build has no simulator.");
  const Upgrader user;
  // A result that is made again loses this mark.
  for (const fs::path& file : entries_of(user.folder() / "graded/state/results")) {
    auto result = user.json_in(file);
    result["text"] = result["text"].get<std::string>() + "as stored";
    write_file(file, result.dump());
  }
  const auto resumed = [&](const std::string& memory) {
    REQUIRE(user.run({"grade", "saxpy", "--submissions", "submissions", "--out", "graded",
                      "--rubric", "rubric.json", "--no-sandbox", "--memory", memory})
                .status == 0);
    std::vector<std::string> names;
    for (const fs::path& file : entries_of(user.folder() / "graded/feedback")) {
      if (contains(read_file(file), "as stored")) names.push_back(file.stem());
    }
    return join(names, " ");
  };
  CHECK(resumed("2048") == "bai-nop right stray with-header");
  std::string expected = read_file(stored("graded/grades.csv"));
  replace_all(expected, "bai-nộp", "bai-nop");
  CHECK(read_file(user.folder() / "graded/grades.csv") == expected);

  user.save("submissions/with-header/sizes.hpp", "// changed\n");
  CHECK(resumed("2048") == "bai-nop right stray");
  CHECK(resumed("1024").empty());
}

TEST_CASE("a regrade of one student keeps all the others") {
  if (!has_simulator()) SKIP("This build has no simulator.");
  const Upgrader user;
  CHECK(user.run({"grade", "saxpy", "--submissions", "submissions/right", "--out", "graded",
                  "--no-sandbox"})
            .status == 0);
  std::string expected = read_file(stored("graded/grades.csv"));
  replace_all(expected, "bai-nộp", "bai-nop");
  CHECK(read_file(user.folder() / "graded/grades.csv") == expected);
}

TEST_CASE("results, grades and progress make a report, and results can be compared") {
  const Upgrader user;
  CHECK(contains(user.run({"report", "."}).out, "the grades of 1 lab and 1 benchmark run"));
  const std::string page = read_file(user.folder() / "report.html");
  for (const char* words :
       {"bài nộp", "met the goal coalesced", "An access outside an array.", "2-no-loop"})
    CHECK(contains(page, words));
  const Printed compared = user.run({"bench", "--compare", "bench", "--with", "bench"});
  CHECK(compared.status == 0);
  CHECK(contains(compared.out, "0 of 4 times"));
}

TEST_CASE("a lab made by new is whole, and can be handed out") {
  need_a_device();
  const Upgrader user;
  CHECK(user.run({"verify", "heat-flow", "--course", "course", "--seed", "7"}).status == 0);
  CHECK(user.run({"handout", "class", "heat-flow", "--course", "course"}).status == 0);
  const Lab handed_out = Course(user.folder() / "class").find("heat-flow");
  CHECK(fs::exists(handed_out.starter().source));
  CHECK_FALSE(fs::exists(handed_out.solution().source));
  CHECK(handed_out.rungs().empty());
}

TEST_CASE("a student's file finds the headers that it included") {
  need_a_device();
  const std::string lab = GENERATE("lattice-boltzmann", "mlp", "peer-halo");
  CHECK(User()
            .run({"check", lab, "--file", stored("answers") / (lab + ".cu"), "--seed", "7"})
            .status == 0);
}

TEST_CASE("a submission finds them too, where it sees only the lab's headers") {
  if (!has_simulator()) SKIP("This build has no simulator.");
  const User user;
  user.save("in/one/lattice-boltzmann.cu", read_file(stored("answers/lattice-boltzmann.cu")));
  CHECK(contains(user.run({"grade", "lattice-boltzmann", "--submissions", "in", "--out", "out",
                           "--device", "sim", "--seed", "7", "--no-sandbox"})
                     .out,
                 "1 passed"));
}

}  // namespace
}  // namespace warpcamp::test
