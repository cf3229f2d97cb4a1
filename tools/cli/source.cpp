#include "cli/source.hpp"

#include "cli/status.hpp"
#include "common/text.hpp"

namespace warpcamp::cli {

std::string read_source(const fs::path& path) {
  const std::string text = read_file(path);
  const auto refuse = [&](const char* reason) {
    return Refusal(Status::bad_usage, display_path(path) + reason);
  };
  if (text.size() > std::size_t{1} << 20)
    throw refuse(" is over 1 MB, the limit for a source file.");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw refuse(
        " is saved as UTF-16 (\"Unicode\" in Notepad), which nvcc cannot read. Save it as UTF-8.");
  }
  if (text.find('\0') != std::string::npos) {
    throw refuse(" is saved as UTF-16, or is not text, and nvcc cannot read it. Save it as UTF-8.");
  }
  if (text.starts_with("{\\rtf"))
    throw refuse(" is saved as rich text (RTF). Save it as plain text.");
  return plain_text(text);
}

std::string plain_text(std::string_view saved) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (saved.starts_with(byte_order_mark)) saved.remove_prefix(byte_order_mark.size());
  std::string text;
  for (std::size_t i = 0; i < saved.size(); ++i) {
    if (!saved.substr(i).starts_with("\r\n")) text += saved[i] == '\r' ? '\n' : saved[i];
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
