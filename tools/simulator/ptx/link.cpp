#include <utility>

#include "ptx/syntax.hpp"

namespace warpcamp::sim::ptx {
namespace {

using Names = std::unordered_map<std::string_view, std::string_view>;

void rename(std::string_view& name, const Names& names) {
  if (const auto found = names.find(name); found != names.end()) name = found->second;
}

void rename(std::vector<Operand>& operands, const Names& names) {
  for (Operand& operand : operands) {
    rename(operand.name, names);
    rename(operand.items, names);
  }
}

// Two files may each have a static thing of one name, as they do for their strings.
Names names_to_change(Module& whole, const Module& part) {
  Names names;
  const auto consider = [&](std::string_view name) {
    if (whole.variables.contains(name) || whole.function_index.contains(name))
      names[name] = whole.new_names.emplace_back(std::string(name) + '.' +
                                                 std::to_string(whole.new_names.size()));
  };
  for (const auto& [name, variable] : part.variables) {
    if (variable.is_static) consider(name);
  }
  for (const Function& function : part.functions) {
    if (function.is_static && !function.is_kernel) consider(function.name);
  }
  return names;
}

}  // namespace

void link(Module& whole, Module part) {
  if (whole.capability == 0) {
    whole = std::move(part);
    return;
  }
  const Names names = names_to_change(whole, part);
  const int earlier_files = whole.files.empty() ? 0 : whole.files.rbegin()->first;
  for (const auto& [index, path] : part.files) whole.files[earlier_files + index] = path;
  for (auto& [name, variable] : part.variables) {
    rename(variable.name, names);
    for (Relocation& relocation : variable.relocations) rename(relocation.symbol, names);
    Variable& known = whole.variables.try_emplace(variable.name, variable).first->second;
    if (known.is_extern) known = std::move(variable);
  }
  for (Function& function : part.functions) {
    rename(function.name, names);
    for (Statement& statement : function.statements) rename(statement.operands, names);
    for (SourceVariable& variable : function.source_variables) {
      for (Home& home : variable.homes) {
        if (names.contains(home.name)) home.name = names.at(home.name);
      }
    }
    for (Location& location : function.locations) location.file += earlier_files;
    const auto [entry, is_new] =
        whole.function_index.try_emplace(function.name, whole.functions.size());
    if (is_new) whole.functions.emplace_back();
    if (!whole.functions[entry->second].has_body)
      whole.functions[entry->second] = std::move(function);
  }
}

}  // namespace warpcamp::sim::ptx
