#include "cli/source.hpp"

#include "cli/status.hpp"
#include "common/text.hpp"

namespace warpcamp::cli {

std::string read_source(const fs::path& path) {
  std::string text = read_file(path);
  const auto refuse = [&](const char* reason) { return Refusal(Status::bad_usage, display_path(path) + reason); };
  if (text.size() > std::size_t{1} << 20) throw refuse(" is over 1 MB, the limit for a source file.");
  if (text.find('\0') != std::string::npos) {
    throw refuse(" is saved as UTF-16, or is not text, and nvcc cannot read it. Save it as UTF-8.");
  }
  return text;
}

std::optional<std::string> find_note(const std::string& source, const std::string& key) {
  const std::string start = "// " + key + ':';
  for (const std::string& line : split_lines(source)) {
    if (line.starts_with(start)) return std::string(trimmed(line.substr(start.size())));
  }
  return {};
}

}  // namespace warpcamp::cli
