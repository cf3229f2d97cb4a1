#include "student/notebook.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/lab.hpp"
#include "engine/text/markdown.hpp"

namespace warpcamp {
namespace {

// JSON's strings are Python's too.
std::string python_string(const std::string& text) { return nlohmann::json(text).dump(); }

std::string finding_cell(const std::string& repository) {
  if (!repository.empty()) {
    return fmt::format(R"(import os, shlex, subprocess

if not os.path.exists("warpcamp-course"):
    subprocess.run(["git", "clone", "--", {}, "warpcamp-course"], check=True)
warpcamp = shlex.quote(os.path.abspath("warpcamp-course/warpcamp"))
!{{warpcamp}} doctor)",
                       python_string(repository));
  }
  return fmt::format(
      "import shlex, shutil\n\nwarpcamp = shlex.quote(shutil.which(\"warpcamp\") or {})",
      python_string(command_line_program()));
}

class Cells {
 public:
  // A link to another file of the course would lead nowhere from a notebook.
  void add_text(const std::string& markdown) {
    add("markdown", unlinked(markdown, [](const std::string&) { return ""; }));
  }

  void add_code(const std::string& id, const std::string& code) {
    add("code", code)
        .update({{"id", id}, {"execution_count", nullptr}, {"outputs", nlohmann::json::array()}});
  }

  const nlohmann::json& json() const { return cells_; }

 private:
  nlohmann::json& add(const char* type, const std::string& source) {
    return cells_.emplace_back(nlohmann::json{{"cell_type", type},
                                              {"id", fmt::format("text-{}", cells_.size())},
                                              {"metadata", nlohmann::json::object()},
                                              {"source", trimmed(source)}});
  }

  nlohmann::json cells_ = nlohmann::json::array();
};

}  // namespace

std::string notebook_text(const Lab& lab, const std::string& repository) {
  const Lesson lesson = read_lesson(lab);
  // Not NAME.cu: running the cell must not overwrite what a student wrote in an editor.
  const std::string file = lab.id + "-notebook.cu";

  Cells cells;
  cells.add_text(
      "> In this notebook, your file and the `check` command are the cells under \"Your "
      "code\". For any other command, write `!{warpcamp}` in place of `./warpcamp`.");
  cells.add_code("set-up", finding_cell(repository));
  cells.add_text(lesson.text);
  cells.add_text(
      fmt::format("## Your code\n\nEdit this cell and run it, which saves it as `{}`. Then "
                  "run the next, to check it. The file's line 1 is the cell's line 2.",
                  file));
  cells.add_code("edit", fmt::format("%%writefile {}\n{}", file, read_file(lab.starter().source)));
  cells.add_code("check", fmt::format("!{{warpcamp}} check {} --file {}", lab.id, file));
  std::string hints = "## Hints\n";
  for (std::size_t i = 0; i < lesson.hints.size(); ++i) {
    hints += fmt::format("\n<details>\n<summary>Hint {}</summary>\n\n{}\n\n</details>\n", i + 1,
                         lesson.hints[i]);
  }
  cells.add_text(hints);

  const nlohmann::json kernel{
      {"name", "python3"}, {"display_name", "Python 3"}, {"language", "python"}};
  const nlohmann::json notebook{
      {"nbformat", 4},
      {"nbformat_minor", 5},
      // Colab reads "accelerator", and starts with a GPU.
      {"metadata", {{"kernelspec", kernel}, {"accelerator", "GPU"}, {"warpcamp", {{"format", 1}}}}},
      {"cells", cells.json()}};
  return notebook.dump(1) + '\n';
}

}  // namespace warpcamp
