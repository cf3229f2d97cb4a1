// Holds tools/ to the layers in docs/architecture.md.
#include <catch2/catch_test_macros.hpp>
#include <map>
#include <regex>

#include "common/text.hpp"
#include "engine/build/installation.hpp"

namespace warpcamp::test {
namespace {

using Layers = std::map<std::string, int>;

// Each source's lines, by its path under `folder`.
std::map<fs::path, std::vector<std::string>> sources_in(const fs::path& folder) {
  std::map<fs::path, std::vector<std::string>> sources;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (!contains(" .hpp .cpp .cuh .cu .in ", ' ' + file.extension().string() + ' ')) continue;
    sources[file.lexically_relative(folder)] = split_lines(read_file(file));
  }
  return sources;
}

// A part may include its own files, and those of a part with a lower number.
std::vector<std::string> breaches(const fs::path& folder, const Layers& layers) {
  std::vector<std::string> found;
  for (const auto& [file, lines] : sources_in(folder)) {
    const std::string part = *file.begin();
    if (!layers.contains(part)) found.push_back(file.string() + " is in no layer");
    if (!layers.contains(part) || part == "simulator") continue;
    for (const std::string& line : lines) {
      if (!line.starts_with("#include ")) continue;
      const std::string name = line.substr(10, line.find_last_of("\">") - 10);
      const std::string other = *fs::path(name).begin();
      const bool is_ours = line[9] == '"' || (other != name && layers.contains(other));
      if (is_ours && other != part &&
          !(layers.contains(other) && layers.at(other) < layers.at(part))) {
        found.push_back(file.string() + " includes " + name);
      }
    }
  }
  return found;
}

}  // namespace

TEST_CASE("each layer includes only those below it") {
  const Layers layers = {{"cli", 7},        {"web", 6},      {"debug", 5},   {"student", 5},
                         {"instructor", 5}, {"doctor", 5},   {"profile", 5}, {"estimate", 4},
                         {"engine", 3},     {"checker", 2},  {"worker", 2},  {"protocol", 1},
                         {"common", 1},     {"simulator", 9}};
  CHECK(join(breaches(course_folder() / "tools", layers), "\n").empty());
}

TEST_CASE("the simulator stands alone, and its machine knows no check") {
  Layers layers = {{"include", 0},      {"support", 1}, {"ptx", 2},        {"operations", 2},
                   {"observer.hpp", 3}, {"memory", 4},  {"device.hpp", 5}, {"device.cpp", 6},
                   {"code", 6},         {"machine", 7}, {"observers", 8},  {"estimate", 9},
                   {"runtime", 10}};
  for (const fs::path& part : entries_of(course_folder() / "tools"))
    layers.emplace(part.filename(), 11);
  CHECK(join(breaches(course_folder() / "tools/simulator", layers), "\n").empty());
}

TEST_CASE("an include against the layers is noticed") {
  const TemporaryFolder folder;
  write_file(folder.path() / "low/a.cpp", "#include <high/b.hpp>\n#include \"low/a.hpp\"\n");
  write_file(folder.path() / "high/b.hpp",
             "#include \"low/a.hpp\"\n#include \"../beside/c.hpp\"\n");
  write_file(folder.path() / "new/d.hpp", "");
  CHECK(breaches(folder.path(), {{"high", 2}, {"low", 1}}) ==
        std::vector<std::string>{"high/b.hpp includes ../beside/c.hpp",
                                 "low/a.cpp includes high/b.hpp", "new/d.hpp is in no layer"});
}

TEST_CASE("only the front ends print") {
  const std::regex printing(
      R"(\b(fmt::print|std::(cout|cerr|clog|f?puts|f?printf)|stdout|stderr)\b)");
  for (const char* part :
       {"student", "debug", "instructor", "doctor", "profile", "engine", "protocol", "common"}) {
    for (const auto& [file, lines] : sources_in(course_folder() / "tools" / part)) {
      CAPTURE(part, file);
      CHECK_FALSE(std::regex_search(join(lines, "\n"), printing));
    }
  }
}

}  // namespace warpcamp::test
