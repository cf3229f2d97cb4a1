#include "engine/verify/mutants.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <regex>

#include "common/text.hpp"

namespace warpcamp {
namespace {

// Solutions are formatted, so the spaces tell an operator from a pointer or a template's bracket.
constexpr auto slips = std::to_array<std::pair<std::string_view, std::string_view>>({
    {" + ", " - "},   {" - ", " + "},   {" * ", " + "},   {" / ", " * "},   {" % ", " / "},
    {" < ", " <= "},  {" <= ", " < "},  {" > ", " >= "},  {" >= ", " > "},  {" == ", " != "},
    {" != ", " == "}, {" && ", " || "}, {" || ", " && "}, {" << ", " >> "}, {" >> ", " << "},
    {" += ", " = "},  {" -= ", " += "}, {" *= ", " = "},  {"= 0;", "= 1;"}, {" - 1)", ")"},
    {" + 1)", ")"},   {" - 1]", "]"},   {" + 1]", "]"},   {"min(", "max("}, {"max(", "min("},
});

// Without a declaration the rest would not compile.
bool can_be_dropped(const std::string& code) {
  static const std::regex declaration(R"((const|constexpr|using|extern|__shared__|return)\b.*|)"
                                      R"([\w:]+(<.*>)?[*&]* \w.*)");
  return code.ends_with(';') && !code.starts_with('}') && !std::regex_match(code, declaration);
}

}  // namespace

std::string Mutant::applied_to(const std::string& source) const {
  std::vector<std::string> lines = split_lines(source);
  lines.at(line) = after;
  return join(lines, "\n") + '\n';
}

std::vector<Mutant> mutants_of(const std::string& source, std::uint64_t seed) {
  std::vector<Mutant> mutants;
  const std::vector<std::string> lines = split_lines(source);
  bool starts_statement = true;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const std::string code(trimmed(lines[line].substr(0, lines[line].find("//"))));
    if (code.empty() || code.starts_with('#') || code.starts_with("static_assert")) continue;
    for (const auto& [right, wrong] : slips) {
      for (auto at = code.find(right); at != code.npos; at = code.find(right, at + 1))
        mutants.push_back({line, code, std::string(code).replace(at, right.size(), wrong)});
    }
    if (starts_statement && can_be_dropped(code)) mutants.push_back({line, code, ""});
    starts_statement = code.ends_with(';') || code.ends_with('{') || code.ends_with('}');
  }
  std::ranges::shuffle(mutants, std::mt19937_64(seed));
  return mutants;
}

}  // namespace warpcamp
