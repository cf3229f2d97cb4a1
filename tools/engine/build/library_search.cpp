#include "engine/build/library_search.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"

namespace warpcamp {
namespace {

std::optional<LibraryFolders> look_in(const fs::path& folder, const Wheel& wheel) {
  std::error_code unreadable;
  for (const char* below : {".", "cccl", "include", "include/cccl"}) {
    if (!fs::exists(folder / below / wheel.header, unreadable)) continue;
    const bool has_binary =
        !wheel.binary.empty() && fs::exists(folder / "lib" / wheel.binary, unreadable);
    return LibraryFolders{fs::canonical(folder / below),
                          has_binary ? fs::canonical(folder / "lib") : fs::path()};
  }
  return {};
}

// Only Python knows its environment, the user's own packages and what PYTHONPATH adds.
const std::vector<std::string>& python_folders() {
  static const std::vector<std::string> folders = split_lines(
      run({.arguments = {"python3", "-c", R"(import sys; print(*sys.path, sep="\n"))"}}, 30)
          .output);
  return folders;
}

}  // namespace

std::vector<Library> declared_wheels(const Lab& lab) {
  std::vector<Library> libraries = all_libraries();
  std::erase_if(libraries, [&](const Library& library) {
    return !library.wheel || std::ranges::count(lab.libraries, library.id) == 0;
  });
  return libraries;
}

std::optional<LibraryFolders> find_library(const Wheel& wheel) {
  if (const std::string named = variable(wheel.variable); !named.empty())
    return look_in(named, wheel);
  std::vector<fs::path> usual = toolchain().header_folders();
  usual.emplace_back("/usr/include");
  for (const fs::path& folder : usual) {
    if (auto found = look_in(folder, wheel)) return found;
  }
  for (const fs::path packages : python_folders()) {
    if (!packages.is_absolute()) continue;  // the current folder, or a complaint
    if (auto found = look_in(packages / wheel.folder, wheel)) return found;
  }
  return {};
}

std::vector<LibraryFolders> folders_of_libraries(const Lab& lab) {
  std::vector<LibraryFolders> all;
  for (const Library& library : declared_wheels(lab)) {
    if (const auto found = find_library(*library.wheel)) all.push_back(*found);
  }
  return all;
}

std::vector<std::string> device_code_of_libraries(const Lab& lab) {
  std::vector<std::string> flags;
  for (const Library& library : declared_wheels(lab)) {
    const Wheel& wheel = *library.wheel;
    const auto found = wheel.device_code.empty() ? std::nullopt : find_library(wheel);
    if (!found) continue;
    if (!found->binaries.empty()) append(flags, {"-L", found->binaries});
    flags.push_back(fmt::format("-l{}", wheel.device_code));
  }
  return flags;
}

std::string absent_library_advice(const Lab& lab) {
  for (const Library& library : declared_wheels(lab)) {
    const Wheel& wheel = *library.wheel;
    if (find_library(wheel)) continue;
    if (const std::string named = variable(wheel.variable); !named.empty()) {
      return fmt::format("{} is {}, but {} is not there: it has no {}.", wheel.variable, named,
                         library.name, wheel.header);
    }
    return fmt::format(
        "{} is not installed. `python3 -m pip install {}` adds it{}. If you have it already, set "
        "{} to its folder.",
        library.name, wheel.package,
        library.package.empty()
            ? ""
            : fmt::format(", and so does the conda-forge package {}", library.package),
        wheel.variable);
  }
  return {};
}

}  // namespace warpcamp
