// What a student's file begins as.
#include <fmt/format.h>

#include <regex>
#include <set>

#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {
namespace {

struct Gathered {
  std::set<fs::path> headers;
  std::set<std::string> includes;  ///< the lines that stay
  std::string code;
};

// Gives the file's own code. That of the ladders' headers is added to `all`, each once.
std::string gather(const std::vector<std::string>& lines, const fs::path& folder,
                   const fs::path& ladders, Gathered& all) {
  constexpr std::string_view quoted = "#include \"";
  std::string code;
  for (const std::string& line : lines) {
    if (!line.starts_with("#include ")) {
      if (line != "#pragma once") code += line + '\n';
      continue;
    }
    const std::string name = line.substr(quoted.size(), line.rfind('"') - quoted.size());
    const fs::path header = (folder / name).lexically_normal();
    if (!line.starts_with(quoted) || !is_within(header, ladders) || !fs::exists(header)) {
      all.includes.insert(line);
    } else if (all.headers.insert(header).second) {
      const std::string own =
          gather(split_lines(read_source(header)), header.parent_path(), ladders, all);
      all.code += '\n' + own;
    }
  }
  return code;
}

}  // namespace

std::string whole_source(const Lab& lab, const fs::path& path) {
  std::string source = read_source(path);
  const std::vector<std::string> lines = split_lines(source);
  const auto body =
      std::ranges::find_if(lines, [](const std::string& line) { return !line.starts_with("//"); });
  Gathered all;
  const std::string code =
      gather({body, lines.end()}, path.parent_path(), lab.course / "solutions", all);
  if (all.headers.empty()) return source;

  // As the course orders them: <...> before "...".
  const auto angled = all.includes.lower_bound("#include <");
  const std::string text = fmt::format("{}\n{}\n\n{}\n{}\n{}", join({lines.begin(), body}, "\n"),
                                       join({angled, all.includes.end()}, "\n"),
                                       join({all.includes.begin(), angled}, "\n"), all.code, code);
  return std::regex_replace(text, std::regex("\n{3,}"), "\n\n");
}

std::string starter_text(const Lab& lab) {
  const fs::path starter = lab.starter().source;
  if (!lab.step) return read_file(starter);
  return fs::exists(starter) ? whole_source(lab, starter) : "";
}

std::string blank_text(const Lab& lab) {
  if (lab.extension != ".cu")
    throw misuse("--blank writes a signature in CUDA, so it is not for {}.", lab.id);
  const std::string name = lab.base() + ".hpp";
  const std::string header = read_source(lab.folder / name);
  // What a header defines itself begins with `inline`.
  constexpr std::string_view opening = "\nvoid ";
  std::string text = fmt::format("#include \"{}\"\n", name);
  for (auto at = header.find(opening); at != header.npos; at = header.find(opening, at + 1)) {
    const auto first = at + opening.size();
    std::string signature = header.substr(first, header.find(';', first) - first);
    replace_all(signature, "\n", "\n     ");  // Parameters stay lined up behind the longer name.
    text += fmt::format("\nvoid lab::{} {{\n  // TODO: all of it. {} has the contract.\n}}\n",
                        signature, name);
  }
  return text;
}

}  // namespace warpcamp
