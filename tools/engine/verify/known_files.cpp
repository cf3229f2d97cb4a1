#include "engine/verify/known_files.hpp"

#include <cctype>
#include <stdexcept>

#include "common/text.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {
namespace {

struct Edit {
  std::string old_code;
  std::vector<std::string> new_lines;
};

// The text without its white space, and where each character that is left stood.
std::pair<std::string, std::vector<std::size_t>> squeezed(const std::string& text) {
  std::pair<std::string, std::vector<std::size_t>> result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (std::isspace(static_cast<unsigned char>(text[i])) != 0) continue;
    result.first += text[i];
    result.second.push_back(i);
  }
  return result;
}

void apply_edit(std::string& source, const Edit& edit) {
  const auto [code, positions] = squeezed(source);
  const std::string wanted = squeezed(edit.old_code).first;
  const auto at = code.find(wanted);
  if (wanted.empty() || at == std::string::npos || at != code.rfind(wanted)) {
    throw std::invalid_argument("this must occur exactly once in the file to edit:" +
                                edit.old_code);
  }
  const std::size_t first = positions[at];
  source.replace(first, positions[at + wanted.size() - 1] + 1 - first, join(edit.new_lines, "\n"));
}

}  // namespace

std::string apply_edits(std::string source, const std::string& edits) {
  std::vector<Edit> parsed;
  std::string comments;
  bool continues = false;
  for (const std::string& line : split_lines(edits)) {
    if (line.starts_with('-')) {
      if (!continues) parsed.emplace_back();
      parsed.back().old_code += line.substr(1);
    } else if (line.starts_with('+') && !parsed.empty()) {
      parsed.back().new_lines.push_back(line.substr(std::min<std::size_t>(2, line.size())));
    } else if (line.starts_with("//") || line.starts_with('#') || line.starts_with('!')) {
      comments += line + '\n';
    } else if (!trimmed(line).empty()) {
      throw std::invalid_argument(
          "each line is a comment or starts with - or +, but this does not: " + line);
    }
    continues = line.starts_with('-');
  }
  for (const Edit& edit : parsed) apply_edit(source, edit);
  return source + comments;
}

std::vector<fs::path> known_files(const Lab& lab) {
  auto files = entries_of(lab.tests_folder());
  std::erase_if(files, [](const fs::path& file) {
    if (file.extension() == ".edit" || answer_extension(file) == ".cu") return false;
    // A script beside them may be a test of another kind.
    return answer_extension(file).empty() || !find_note(read_source(file), "expect");
  });
  return files;
}

fs::path known_source(const fs::path& file, const Lab& lab, const fs::path& cache) {
  if (file.extension() != ".edit") return file;
  const std::string edits = read_source(file);
  const auto from = find_note(edits, "from");
  const std::string base =
      whole_source(lab, from == "starter" + lab.extension ? lab.starter().source
                        : from                            ? lab.folder / *from
                                                          : lab.solution().source);
  fs::path made =
      cache / "known" / lab.file_stem() / file.filename().replace_extension(lab.extension);
  write_file(made, apply_edits(base, edits));
  return made;
}

}  // namespace warpcamp
