#include "engine/course/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {
namespace {

template <class Number>
std::optional<double> number_in(const std::string& text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc{} && stop == end ? std::optional<double>(number) : std::nullopt;
}

std::string list_of(const std::vector<Setting>& settings) {
  std::string text;
  for (const Setting& each : settings)
    text +=
        fmt::format("\n  {}: {} ({} by default)", each.name, each.says, shell_word(each.preset));
  return text;
}

}  // namespace

std::string Setting::objection_to(const std::string& value) const {
  const auto is_within_limits = [this](double each) { return each >= at_least && each <= at_most; };
  if (type == Type::text) {
    if (!is_utf8(value)) return name + " must be UTF-8";
    if (is_within_limits(static_cast<double>(value.size()))) return {};
    return fmt::format("{} must have from {} to {} bytes, and has {}", name, at_least, at_most,
                       value.size());
  }
  const auto number = type == Type::integer ? number_in<int>(value) : number_in<double>(value);
  // A number too near 0 for a double's full precision could not be read back.
  if (number && std::fpclassify(*number) != FP_SUBNORMAL && is_within_limits(*number)) return {};
  return fmt::format("{} must be a {} from {} to {}, and is \"{}\"", name,
                     type == Type::integer ? "whole number" : "number", at_least, at_most, value);
}

SettingValues choose_settings(const std::string& lab, const std::vector<Setting>& declared,
                              const std::vector<std::string>& given) {
  if (declared.empty() && !given.empty()) throw misuse("{} has no settings for --set.", lab);
  SettingValues values;
  for (const Setting& each : declared) values[each.name] = each.preset;
  for (const std::string& pair : given) {
    const std::size_t sign = pair.find('=');
    if (sign == std::string::npos)
      throw misuse("--set takes KEY=VALUE, and \"{}\" has no equals sign.", pair);
    const std::string key = pair.substr(0, sign);
    const auto setting = std::ranges::find(declared, key, &Setting::name);
    if (setting == declared.end())
      throw misuse("{} has no setting called \"{}\". It has:{}", lab, key, list_of(declared));
    values[key] = pair.substr(sign + 1);
    if (const std::string objection = setting->objection_to(values[key]); !objection.empty())
      throw misuse("The setting {}.", objection);
  }
  return values;
}

}  // namespace warpcamp
