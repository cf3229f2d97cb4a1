// What `--set KEY=VALUE` may say about a lab's `--input`.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpcamp {

struct Setting {
  enum class Type { text, integer, number };

  std::string name;
  std::string says;
  Type type = Type::text;
  std::string preset;   ///< its value, unless one is given
  double at_least = 0;  ///< for a text, these count bytes
  double at_most = 0;

  /// Why it cannot have this value; empty if it can.
  std::string objection_to(const std::string& value) const;
};

using SettingValues = std::map<std::string, std::string>;

/// A value for each setting: the last of the KEY=VALUE in `given`, or else its default. Throws a
/// Refusal for an unknown key, or a value that does not suit.
SettingValues choose_settings(const std::string& lab, const std::vector<Setting>& declared,
                              const std::vector<std::string>& given);

}  // namespace warpcamp
