#include "engine/build/device_code.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "engine/build/installation.hpp"

namespace warpcamp {
namespace {

// Preprocessed text says where its lines come from, as in: # 12 "beside/tile.cuh"
std::string own_code(std::string_view text) {
  std::string code;
  bool is_own = false;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (line.starts_with("# ")) {
      const std::string_view file = line.substr(line.find('"') + 1);
      is_own = !file.starts_with('/') && !file.starts_with('<') && !file.starts_with("include/");
    } else if (is_own) {
      code += trimmed(line);
    }
  }
  return code;
}

Exit read_again(const Workshop& workshop, const Recipe& recipe,
                const std::vector<std::string>& flags, const std::vector<std::string>& task) {
  std::vector<std::string> command = reading_command(recipe);
  append(command, flags);
  append(command, task);
  return workshop.run(command);
}

}  // namespace

std::string register_listing(const Workshop& workshop, const Recipe& recipe,
                             const std::vector<std::string>& flags) {
  std::string ptx = fs::path(recipe.name).replace_extension("ptx");
  if (!recipe.target.optimised) {
    Recipe optimised = recipe;
    optimised.target.optimised = true;
    ptx = "optimised-code.ptx";
    read_again(workshop, optimised, flags, {"-ptx", "-o", ptx});
  }
  // What ptxas refuses is for the simulator to judge, which then has no figures.
  const std::string architecture = fmt::format("-arch=sm_{}", recipe.target.capability);
  return workshop
      .run({toolchain().nvcc.parent_path() / "ptxas", "-v", architecture, ptx, "-o", "/dev/null"})
      .output;
}

bool differs_for_newer_gpus(const Workshop& workshop, const Recipe& recipe,
                            const std::vector<std::string>& flags) {
  Recipe newer = recipe;
  newer.target.capability = newer_capability;
  if (!read_again(workshop, newer, flags, {"-E", "-o", "newer-code.ii"}).succeeded()) return true;
  return own_code(workshop.product("newer-code.ii")) !=
         own_code(workshop.product(fs::path(recipe.name).replace_extension("cpp1.ii")));
}

}  // namespace warpcamp
