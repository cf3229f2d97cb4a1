#include "engine/build/workshop.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/text.hpp"
#include "engine/languages/language.hpp"

namespace warpcamp {

namespace {

// For PTX, and for a file of the compiler's options: both read it as C does.
std::string escaped(std::string text) {
  for (const char* special : {"\\", "\""}) replace_all(text, special, std::string("\\") + special);
  return text;
}

}  // namespace

Workshop::Workshop(const Recipe& recipe, const std::string& text, const Control& control)
    : recipe_(recipe),
      stop_(control.stop),
      memory_limit_(recipe.sandbox != nullptr ? 0 : control.memory_limit()) {
  write_file(folder() / recipe.name, text);
  // No shell sees a file of options. A program prints its own findings, so it is given the real
  // names.
  std::string options;
  for (const std::string& definition : recipe.program.definitions)
    options += fmt::format("\"-D{}\"\n", escaped(definition));
  for (const auto& [from, to] : lasting_names()) {
    for (const std::string& spelling :
         {from, fs::path(from).lexically_relative(folder()).string()}) {
      if (recipe.lab == nullptr)
        options += fmt::format("\"-fdebug-prefix-map={}={}\"\n", escaped(spelling), escaped(to));
    }
  }
  write_file(folder() / "options", options);
  for (const auto& [name, real] : recipe.links())
    fs::create_directory_symlink(real, folder() / name);
  if (recipe.sandbox == nullptr) return;
  std::vector<fs::path> inputs = {recipe.lab->entry};
  for (const auto& [name, real] : recipe.links()) inputs.push_back(real);
  if (recipe.language != nullptr) append(inputs, recipe.language->folders(recipe.compiler));
  cell_ = recipe.sandbox->for_compiler(folder(), inputs);
}

// Findings quote the compiler's names for files, and its folder will be gone by then.
std::map<std::string, std::string> Workshop::lasting_names() const {
  if (recipe_.lab != nullptr) return {{folder() / recipe_.name, recipe_.name}};
  std::map<std::string, std::string> names = {
      {folder() / recipe_.name, fs::absolute(recipe_.source).lexically_normal()}};
  for (const auto& [link, real] : recipe_.links()) {
    if (link != "include") names[folder() / link / ""] = (real / "").lexically_normal();
  }
  return names;
}

std::string Workshop::ptx() const {
  std::string text = product(recipe_.kept("ptx"));
  for (const auto& [from, to] : lasting_names()) replace_all(text, from, escaped(to));
  return text;
}

double Workshop::time_limit() const {
  constexpr double compile_seconds = 300;
  return compile_seconds * (recipe_.sandbox != nullptr ? recipe_.sandbox->patience() : 1);
}

Exit Workshop::run(std::vector<std::string> command) const {
  if (cell_) command.insert(command.begin(), cell_->wrapper().begin(), cell_->wrapper().end());
  return warpcamp::run({.arguments = std::move(command),
                        .environment = {{"LC_ALL", "C"}, {"TMPDIR", folder()}},
                        .folder = folder(),
                        .stop = stop_,
                        .memory_limit = memory_limit_},
                       time_limit());
}

// What the compiler leaves behind is the source's doing. A link there must not be followed.
std::string Workshop::product(const fs::path& name) const {
  if (!fs::is_regular_file(fs::symlink_status(folder() / name))) {
    throw std::runtime_error("The compiler did not produce " + name.string() + '.');
  }
  return read_file(folder() / name);
}

// On a full disk the compiler reads back what it could only half write, and blames the source.
// It may have removed its largest file since, so there has to be room for such a one.
bool Workshop::has_room() const {
  constexpr off_t needed_bytes = 16 << 20;
  const Descriptor probe(open(folder().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  const int error = probe.get() == -1 ? errno : posix_fallocate(probe.get(), 0, needed_bytes);
  return error != ENOSPC && error != EDQUOT;
}

Outcome Workshop::failure(const Exit& exit) const {
  constexpr std::array machine_troubles = {"Unsupported gpu architecture",
                                           "cannot find -l",
                                           "No space left on device",
                                           "Disk quota exceeded",
                                           "Cannot allocate memory",
                                           "Resource temporarily unavailable",
                                           "Killed signal",
                                           "due to signal 9"};
  if (const auto intervention = cell_ ? cell_->intervention() : std::nullopt) return *intervention;
  if (exit.passed_memory_limit)
    return {.findings = {explain_memory_limit("The compiler", memory_limit_)}};
  if (exit.timed_out) {
    return {.findings = {{.kind = Kind::compile_error,
                          .message = fmt::format(
                              "The compiler had not finished after {:g} seconds.", time_limit())}}};
  }
  if (!has_room()) {
    return {.unchecked = fmt::format(
                "The temporary folder, {}, is full. Make room there, or name another in TMPDIR.",
                folder().parent_path().string())};
  }
  if (auto advice = missing_library_advice(exit.output); !advice.empty())
    return {.unchecked = advice};
  const bool not_the_files_fault = exit.status == not_found_status || exit.signal != 0 ||
                                   std::ranges::any_of(machine_troubles, [&](auto words) {
                                     return contains(exit.output, words);
                                   });
  if (not_the_files_fault)
    return {.unchecked = fmt::format("The compiler cannot run. {}", trimmed(exit.output))};
  return {.findings = {first_compile_error(exit.output)}};
}

}  // namespace warpcamp
