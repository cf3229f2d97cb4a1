#include "student/workspace.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/build/installation.hpp"

namespace warpcamp {
namespace {

constexpr std::string_view clangd_mark =
    "# Warpcamp keeps this file up to date. To make it your own, delete this line.\n";

std::vector<std::string> clangd_flags(const Course& course, const fs::path& stand_ins) {
  const fs::path toolkit = fs::weakly_canonical(toolchain().nvcc).parent_path().parent_path();
  const fs::path headers = toolchain().header_folders().front();
  std::vector<std::string> flags = {
      "-xcuda",
      "-std=c++20",
      "--cuda-path=" + toolkit.string(),
      "--cuda-gpu-arch=sm_80",
      "--cuda-host-only",
      "-nocudalib",
      "-Wno-unknown-cuda-version",
      "-isystem" + headers.string(),
      "-isystem" + (headers / "cccl").string(),
      "-idirafter" + stand_ins.string(),
      "-idirafter" + (include_folder() / "warpcamp/simulated").string(),
      "-I" + include_folder().string()};
  for (const Lab& lab : course.labs()) flags.push_back("-I" + lab.folder.string());
  return flags;
}

}  // namespace

void configure_clangd(const fs::path& workspace, const Course& course) {
  // clang includes these in every CUDA file, and instantiates no template if the toolkit lacks one.
  const fs::path stand_ins = workspace / ".cache/clangd";
  for (const char* header : {"texture_fetch_functions.h", "curand_mtgp32_kernel.h"}) {
    if (!fs::exists(stand_ins / header)) write_file(stand_ins / header, "");
  }
  // Without "None", clangd would take nvcc's flags from a compile_commands.json further up.
  std::string text =
      fmt::format("{}CompileFlags:\n  CompilationDatabase: None\n  Add:\n", clangd_mark);
  for (const std::string& flag : clangd_flags(course, stand_ins)) {
    // A JSON string is a YAML string too, whatever a path holds.
    text += fmt::format(
        "    - {}\n",
        nlohmann::json(flag).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  const fs::path path = workspace / ".clangd";
  if (fs::exists(fs::symlink_status(path))) {
    const std::string present = fs::is_regular_file(path) ? read_file(path) : "";
    if (present == text || !present.starts_with(clangd_mark)) return;
  }
  write_file(path, text);
}

}  // namespace warpcamp
