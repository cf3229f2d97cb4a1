#include "engine/build/device_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

#include "common/text.hpp"
#include "engine/build/cache_entry.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/nvcc.hpp"

namespace warpcamp {
namespace {

struct Preprocessed {
  std::set<std::string> files;

  std::string own_code;
};

bool is_own(std::string_view file) {
  return !file.starts_with('/') && !file.starts_with('<') && !file.starts_with("include/");
}

// The text says where its lines come from, as in: # 12 "beside/tile.cuh" 2
Preprocessed read_preprocessed(std::string_view text) {
  Preprocessed found;
  for (bool in_own = false; !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (!line.starts_with("# ")) {
      if (in_own) found.own_code += trimmed(line);
      continue;
    }
    const std::string_view rest = line.substr(line.find('"') + 1);
    in_own = is_own(rest);
    const std::string_view flags = rest.substr(rest.rfind('"') + 1);
    if (!flags.starts_with(" 1") || rest.starts_with('<')) continue;
    std::string file;
    std::istringstream(std::string(line.substr(line.find('"')))) >> std::quoted(file);
    if (!contains(flags, "3") || !file.starts_with('/')) found.files.insert(file);
  }
  return found;
}

Preprocessed as_compiled(const Workshop& workshop, const char* side = "cpp1.ii") {
  return read_preprocessed(workshop.product(workshop.recipe().kept(side)));
}

// Preprocessing takes a while, and most files have nothing in them that could choose.
bool may_choose(const Workshop& workshop, const std::set<std::string>& headers) {
  const auto chooses = [&](const std::string& name) {
    if (workshop.recipe().sandbox != nullptr && name != workshop.recipe().name) return true;
    std::string text = read_file(workshop.folder() / name);
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t'; });
    return std::ranges::any_of(std::array{"#if", "ARCH", "NV_"},
                               [&](const char* mark) { return contains(text, mark); });
  };
  return chooses(workshop.recipe().name) || !workshop.recipe().program.definitions.empty() ||
         std::ranges::any_of(headers, [&](const std::string& name) {
           return is_own(name) && !name.starts_with("lab/") && chooses(name);
         });
}

}  // namespace

std::string register_listing(const Workshop& workshop, const Dialect& dialect) {
  const Recipe& recipe = workshop.recipe();
  std::vector<std::string> command = {toolchain().nvcc.parent_path() / "ptxas",
                                      "-v",
                                      "-arch=sm_" + architecture_of(recipe, dialect.capability),
                                      recipe.kept("ptx"),
                                      "-o",
                                      "/dev/null"};
  if (recipe.program.is_relocatable || recipe.uses_stand_ins())
    command.emplace_back("--compile-only");
  // What ptxas refuses is for the simulator to judge, which then has no figures.
  return workshop.run(command).output;
}

bool uses_hopper(const std::string& ptx) {
  constexpr std::array marks = {"wgmma.",
                                "setmaxnreg.",
                                ".async.bulk",
                                "barrier.cluster",
                                "::cluster",
                                "mapa.",
                                "%cluster",
                                "%nclusterid",
                                "griddepcontrol.",
                                "stmatrix.",
                                "elect.sync",
                                ".try_wait",
                                ".expect_tx",
                                "fence.proxy.async",
                                ".e4m3",
                                ".e5m2",
                                "_not_supported_before_SM_90"};
  return std::ranges::any_of(marks, [&](const char* mark) { return contains(ptx, mark); });
}

std::vector<std::string> included_files(const Workshop& workshop) {
  if (!workshop.recipe().is_cuda()) return dependencies_in(workshop.product("headers"));
  std::set<std::string> files = as_compiled(workshop).files;
  files.merge(as_compiled(workshop, "cpp4.ii").files);
  return {files.begin(), files.end()};
}

std::vector<int> other_ways(const Workshop& workshop, const Dialect& dialect) {
  const Recipe& recipe = workshop.recipe();
  const int oldest = std::max(recipe.needs ? recipe.needs->capability : 0,
                              dialect.capability == newest_simulated ? newest_simulated : 0);
  const Preprocessed own = as_compiled(workshop);
  std::vector<int> ways;
  if (oldest == newest_simulated || !may_choose(workshop, own.files)) return ways;
  std::set<std::string> seen = {own.own_code};
  for (const int capability : {newest_simulated, 75}) {
    Dialect other = dialect;
    other.capability = capability;
    if (capability < oldest) continue;
    // A file that refuses an older GPU is not meant for it.
    const bool is_read =
        read_again(workshop, other, {"-E", "-o", "other.ii"}, recipe.target.optimised).succeeded();
    if (is_read ? seen.insert(read_preprocessed(workshop.product("other.ii")).own_code).second
                : capability > dialect.capability)
      ways.push_back(capability);
  }
  return ways;
}

}  // namespace warpcamp
