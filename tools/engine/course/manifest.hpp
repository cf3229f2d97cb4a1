// Reading the JSON files in which a course describes itself.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/files.hpp"
#include "common/status.hpp"

namespace warpcamp {

/// A misspelt key would otherwise silently switch off what it was meant to set.
inline void allow_only(const nlohmann::json& object, std::initializer_list<std::string_view> keys) {
  for (const auto& item : object.items()) {
    if (std::ranges::count(keys, item.key()) == 0) {
      throw std::invalid_argument(fmt::format("unknown key \"{}\"", item.key()));
    }
  }
}

/// Throws std::invalid_argument, with the line and what a person may have typed wrong there.
inline nlohmann::json parse_json(const std::string& text) try {
  return nlohmann::json::parse(text, nullptr, true, /*ignore_comments=*/true);
} catch (const nlohmann::json::parse_error& error) {
  const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
  throw std::invalid_argument(fmt::format(
      "line {} is not JSON. Look there for a comma too many or too few, a bracket that is not "
      "closed, or a key without straight \"quotes\"",
      line));
} catch (const nlohmann::json::out_of_range&) {
  throw std::invalid_argument("a number in it is too large");
}

/// Gives what `read` makes of the file. Any exception becomes a Refusal that names the file.
auto read_manifest(const fs::path& file, const auto& read) try {
  const auto object = parse_json(read_text(file));
  if (object.at("format") != 1) throw std::invalid_argument("its format is not 1");
  return read(object);
} catch (const std::exception& error) {
  throw misuse("{}: {}", display_path(file), error.what());
}

}  // namespace warpcamp
