#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/course/lab.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

fs::path notebook_of(const User& user, const Lab& lab) {
  return user.folder() / "my notebooks" / lab.track /
         fmt::format("{:02}-{}.ipynb", lab.number, lab.id);
}

nlohmann::json& cell_called(nlohmann::json& notebook, const std::string& id) {
  for (auto& cell : notebook["cells"]) {
    if (cell["id"] == id) return cell;
  }
  throw std::runtime_error("There is no cell called " + id);
}

}  // namespace

TEST_CASE("each lab's notebook has its lesson, its starter and its hints") {
  const User user;
  REQUIRE(user.run({"notebooks", "my notebooks"}).status == 0);
  for (const Lab& lab : course_labs()) {
    CAPTURE(lab.id);
    auto notebook = nlohmann::json::parse(read_file(notebook_of(user, lab)));
    const Lesson lesson = read_lesson(lab);
    const std::string text = notebook["cells"][2]["source"];
    CHECK(split_lines(text).front() == split_lines(lesson.text).front());
    CHECK_FALSE(contains(notebook.dump(), "](../"));
    CHECK(contains(cell_called(notebook, "edit")["source"].get<std::string>(),
                   trimmed(read_file(lab.starter().source))));
    CHECK(contains(notebook["cells"].back()["source"].get<std::string>(), "<summary>Hint 3"));
  }
}

TEST_CASE("a step's notebook holds no answer, and loads the student's file") {
  const User user;
  REQUIRE(user.run({"notebooks", "my notebooks", "transpose"}).status == 0);
  auto notebook = nlohmann::json::parse(
      read_file(user.folder() / "my notebooks/essentials/06-transpose.step-02-large-tiles.ipynb"));
  CHECK(cell_called(notebook, "edit")["source"] == R"(load("transpose:large-tiles"))");
  CHECK_FALSE(contains(notebook.dump(), "__global__"));
  user.save(user.workspace() / "transpose.large-tiles.cu", "mine\n");
  CHECK(user.run({"load-cell", "transpose:large-tiles"}).out == "mine\n");
}

TEST_CASE("a notebook that has been worked in is kept") {
  const User user;
  const fs::path path = notebook_of(user, find_lab("saxpy"));
  write_file(path, "my work");
  CHECK(contains(user.run({"notebooks", "my notebooks", "saxpy"}).out, "Kept"));
  CHECK(read_file(path) == "my work");
  CHECK(user.run({"notebooks", path}).status == 2);
  CHECK(user.run({"notebooks", "elsewhere", "saxpy", "saxpi"}).status == 2);
  CHECK_FALSE(fs::exists(user.folder() / "elsewhere"));
}

TEST_CASE("a repository's address stays text") {
  const User user;
  REQUIRE(user.run({"notebooks", "my notebooks", "saxpy", "--repository", R"(a"b\ {c})"}).status ==
          0);
  auto notebook = nlohmann::json::parse(read_file(notebook_of(user, find_lab("saxpy"))));
  CHECK(contains(cell_called(notebook, "set-up")["source"].get<std::string>(),
                 R"("clone", "--", "a\"b\\ {c}", )"));
}

TEST_CASE("in Jupyter, the starter fails and the edited cell passes", "[slow]") {
  need_a_device();
  if (!run({.arguments = {"python3", "-c", "import ipykernel, nbclient"}}).succeeded()) {
    SKIP("python3 lacks nbclient or ipykernel.");
  }
  const User user;
  const Lab lab = find_lab("saxpy");
  const fs::path path = notebook_of(user, lab);
  REQUIRE(user.run({"notebooks", "my notebooks", "saxpy"}).status == 0);

  user.save(user.workspace() / "saxpy.cu", "// from an editor\n");

  // As a student would go on: change the cell's code, and run both cells again.
  auto notebook = nlohmann::json::parse(read_file(path));
  auto edit = cell_called(notebook, "edit");
  auto check = cell_called(notebook, "check");
  edit["id"] = "edit-again";
  edit["source"] = split_lines(edit["source"].get<std::string>()).front() + '\n' +
                   read_file(lab.solution().source);
  check["id"] = "check-again";
  notebook["cells"].push_back(edit);
  notebook["cells"].push_back(check);
  check["id"] = "load";
  check["source"] =
      R"py(load("saxpy"); print(get_ipython().payload_manager.read_payload()[0]["text"]))py";
  notebook["cells"].push_back(check);
  write_file(path, notebook.dump());

  constexpr const char* execute = R"(import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], as_version=4)
nbformat.validate(notebook)
nbformat.write(nbclient.execute(notebook, startup_timeout=600), sys.argv[1]))";
  const Exit exit = run({.arguments = {"python3", "-c", execute, path},
                         .environment = {{"WARPCAMP_WORKSPACE", user.workspace()},
                                         {"IPYTHONDIR", user.folder() / "ipython"}},
                         .folder = path.parent_path()});
  INFO(exit.output);
  REQUIRE(exit.succeeded());
  notebook = nlohmann::json::parse(read_file(path));
  CHECK(contains(cell_called(notebook, "check")["outputs"].dump(), "FAIL"));
  CHECK(contains(cell_called(notebook, "check-again")["outputs"].dump(), "PASS"));
  CHECK(contains(cell_called(notebook, "load")["outputs"].dump(), "%%lab saxpy"));
  CHECK(contains(cell_called(notebook, "command-3")["outputs"].dump(), "FAIL"));
  CHECK(read_file(user.workspace() / "saxpy.cu") == read_file(lab.solution().source));
  CHECK(user.run({"list", "--json"}).json().at("labs").at(1).at("passed") == true);
  const auto backups = entries_of(user.workspace() / "backups");
  REQUIRE(backups.size() == 1);
  CHECK(read_file(backups.front()) == "// from an editor\n");
}

}  // namespace warpcamp::test
