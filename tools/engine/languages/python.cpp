// A Python file is its own module, which tools/worker/python runs. Its kernels are compiled there.
#include "engine/languages/python.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/languages/language.hpp"

namespace warpcamp {
namespace {

fs::path adapter_folder() { return course_folder() / "tools/worker/python"; }
fs::path adapter_script() { return adapter_folder() / "python_host.py"; }

// Null if there is no python3, or it is too old for the adapter.
const nlohmann::json& installation() {
  static const nlohmann::json described = [] {
    const Exit exit = run({.arguments = {"python3", "-B", adapter_script(), "describe"}}, 60);
    return exit.succeeded() ? nlohmann::json::parse(split_lines(exit.output).back())
                            : nlohmann::json();
  }();
  return described;
}

std::vector<std::string> adapter_command(const char* task) {
  return {installation().at("executable"), "-B", "-u", adapter_script(), task,
          installation().at("user_folder")};
}

class Python final : public Language {
 public:
  std::string obstacle(const Recipe& recipe) const override {
    if (recipe.lab->has_ranks() || !recipe.lab->uses.empty() || recipe.lab->devices > 1)
      return "An answer in Python is for one device, and cannot have ranks or call other labs.";
    if (!installation().is_null()) return {};
    return "An answer in Python needs python3 on the PATH, of version 3.10 or later.";
  }

  std::string settings(const Recipe& /*recipe*/) const override { return installation().dump(); }

  Outcome make(const Workshop& workshop) const override {
    constexpr int lacks_package = 3;
    const Recipe& recipe = workshop.recipe();
    std::vector<std::string> command = adapter_command("read");
    append(command, {recipe.name, recipe.lab->function(), recipe.target.simulated ? "sim" : "gpu"});
    const Exit exit = workshop.run(command);
    if (exit.status == lacks_package) return {.unchecked = std::string(trimmed(exit.output))};
    if (!exit.succeeded()) return workshop.failure(exit);
    fs::copy_file(workshop.folder() / recipe.name, workshop.folder() / "binary");
    write_file(workshop.folder() / "headers", "");
    return {};
  }

  std::vector<fs::path> folders(Compiler /*compiler*/) const override {
    std::vector<fs::path> all = {adapter_folder()};
    for (const auto& folder : installation().at("folders"))
      all.emplace_back(folder.get<std::string>());
    return all;
  }

  std::vector<std::string> host() const override {
    std::vector<std::string> command = adapter_command("serve");
    command.push_back(toolchain().nvcc.parent_path().parent_path());
    return command;
  }
};

}  // namespace

const Language& python() {
  static const Python language;
  return language;
}

std::vector<std::string> python_packages() {
  return installation().is_null() ? std::vector<std::string>()
                                  : installation().at("packages").get<std::vector<std::string>>();
}

}  // namespace warpcamp
