#pragma once

#include <map>
#include <string>

namespace warpcamp::harness {

/// Every setting that lab.json declares: what `--set` gave, or else its default. Each has been held
/// to its type and its limits.
struct Settings {
  std::map<std::string, std::string> values;

  const std::string& text(const std::string& name) const { return values.at(name); }
  int integer(const std::string& name) const { return std::stoi(text(name)); }
  double number(const std::string& name) const { return std::stod(text(name)); }
};

}  // namespace warpcamp::harness
