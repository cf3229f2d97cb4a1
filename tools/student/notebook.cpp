#include "student/notebook.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/lab.hpp"
#include "engine/text/markdown.hpp"

namespace warpcamp {
namespace {

// JSON's strings are Python's too.
std::string python_string(const std::string& text) { return nlohmann::json(text).dump(); }

std::string set_up_cell(const std::string& repository, const fs::path& course) {
  const std::string finding =
      repository.empty()
          ? fmt::format("program = shutil.which(\"warpcamp\") or {}\ncourse = shlex.quote({})",
                        python_string(command_line_program()), python_string(course))
          : fmt::format(R"(if not os.path.exists("warpcamp-course"):
    subprocess.run(["git", "clone", "--", {}, "warpcamp-course"], check=True)
!warpcamp-course/tools/colab.sh
program = os.path.abspath("warpcamp-course/warpcamp")
course = "warpcamp-course")",
                        python_string(repository));
  return fmt::format(R"(import os, shlex, shutil, subprocess

{}
warpcamp = shlex.quote(program)

def lab(name, code):
        print(subprocess.check_output([program, "save-cell", name], input=code, text=True), end="")
get_ipython().register_magic_function(lab, "cell")

def load(name):
    code = subprocess.check_output([program, "load-cell", name], text=True)
    get_ipython().set_next_input(f"%%lab {{name}}\n{{code}}"))",
                     finding);
}

// `watch` would never end, and the next cell does its job.
std::string as_cell_line(std::string command) {
  replace_all(command, "./warpcamp watch", "./warpcamp check");
  replace_all(command, " labs/", " {course}/labs/");
  replace_all(command, "./warpcamp", "!{warpcamp}");
  return command;
}

class Cells {
 public:
  // A link to another file of the course would lead nowhere from a notebook.
  void add_text(const std::string& markdown) {
    if (!trimmed(markdown).empty())
      add("markdown", unlinked(markdown, [](const std::string&) { return ""; }));
  }

  // Its blocks of Warpcamp's own commands become cells. Other tools want a terminal in the course.
  void add_lesson(const std::string& markdown) {
    constexpr std::string_view opening = "\n```sh\n";
    std::size_t done = 0;
    for (auto at = markdown.find(opening); at != markdown.npos;
         at = markdown.find(opening, at + 1)) {
      const std::size_t first = at + opening.size();
      const std::size_t last = markdown.find("\n```", first);
      const auto commands = split_lines(markdown.substr(first, last - first));
      const auto is_ours = [](const std::string& line) { return line.starts_with("./warpcamp "); };
      if (last == markdown.npos || !std::ranges::all_of(commands, is_ours)) continue;
      add_text(markdown.substr(done, at - done));
      std::vector<std::string> lines;
      std::ranges::transform(commands, std::back_inserter(lines), as_cell_line);
      add_code(fmt::format("command-{}", cells_.size()), join(lines, "\n"));
      done = last + 4;
    }
    add_text(markdown.substr(done));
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
  Cells cells;
  cells.add_text(
      "> Run the next cell first. Your file is the cell under \"Your code\". For any other "
      "command, write `!{warpcamp}` in place of `./warpcamp`.");
  cells.add_code("set-up", set_up_cell(repository, lab.course));
  cells.add_lesson(lesson.text);
  cells.add_text(fmt::format(
      "## Your code\n\n{} and run it, which saves it as `{}` in your workspace: the file to hand "
      "in. Then run the next, to check it. The file's line 1 is the cell's line 2.",
      lab.step ? "This puts the file that the step starts from in a new cell. Edit that one"
               : "Edit this cell",
      lab.file_name()));
  // A step starts from an answer, which a notebook must not hold.
  cells.add_code("edit", lab.step ? fmt::format("load({})", python_string(lab.id))
                                  : fmt::format("%%lab {}\n{}", lab.id, starter_text(lab)));
  cells.add_code("check", fmt::format("!{{warpcamp}} check {}", lab.id));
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
