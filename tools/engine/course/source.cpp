#include "engine/course/lab.hpp"

#include <nlohmann/json.hpp>

#include "common/status.hpp"
#include "common/text.hpp"

namespace warpcamp {

std::string read_source(const fs::path& path) try {
  const std::string text = read_text(path);
  if (text.size() > most_source_bytes)
    throw std::invalid_argument("it is over 1 MB, the limit for a source file");
  if (text.starts_with("{\\rtf"))
    throw std::invalid_argument("it is saved as rich text (RTF). Save it as plain text");
  return plain_text(text);
} catch (const std::invalid_argument& error) {
  throw misuse(display_path(path) + " cannot be used: " + error.what() + '.');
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

bool is_utf8(const std::string& text) try {
  return !nlohmann::json(text).dump().empty();
} catch (const nlohmann::json::type_error&) {
  return false;
}

std::optional<std::string> find_note(const std::string& source, const std::string& key) {
  for (const std::string& line : split_lines(source)) {
    for (const char* mark : {"// ", "# ", "! "}) {
      const std::string start = mark + key + ':';
      if (line.starts_with(start)) return std::string(trimmed(line.substr(start.size())));
    }
  }
  return {};
}

}  // namespace warpcamp
