#include "code/notes.hpp"

#include <algorithm>

#include "memory/windows.hpp"

namespace warpcamp::sim {
namespace {

bool names(const ptx::Operand& operand, std::string_view name) {
  return operand.name == name || std::ranges::any_of(operand.items, [&](const ptx::Operand& item) {
           return names(item, name);
         });
}

bool assigns(const ptx::Statement& statement, std::string_view name) {
  return !statement.operands.empty() && statement.operands[0].kind != OperandKind::address &&
         names(statement.operands[0], name);
}

}  // namespace

Notes::Notes(Builder& builder, const ptx::Function& source)
    : builder_(builder),
      source_(source),
      scopes_(source.statements.size()),
      can_be_entered_(source.statements.size() + 1) {
  for (u32 index = 0; const ptx::SourceScope& scope : source.source_scopes) {
    for (std::size_t i = statement_at(scope.first, 0); i < statement_at(scope.end, 0); ++i)
      scopes_[i] = index;
    ++index;
  }
  for (u32 index = 0; const ptx::SourceVariable& variable : source.source_variables) {
    for (const ptx::Home& home : variable.homes) schedule(index, home);
    ++index;
  }
  for (std::size_t i = 0; i < source.statements.size(); ++i) {
    const ptx::Statement& statement = source.statements[i];
    if (!statement.opcode.starts_with("br") || statement.operands.empty()) continue;
    can_be_entered_[i + 1] = can_be_entered_[statement_at(statement.operands[0].name, i)] = true;
  }
}

std::size_t Notes::statement_at(std::string_view label, std::size_t otherwise) const {
  for (const ptx::Scope& scope : source_.scopes) {
    if (const auto found = scope.labels.find(label); found != scope.labels.end())
      return found->second;
  }
  return otherwise;
}

// A home's range follows the text and ignores branches, so it cannot say where a value is. But
// where a range starts the variable has just been given one, on whichever path.
void Notes::schedule(u32 variable, const ptx::Home& home) {
  const std::size_t first = statement_at(home.first, 0);
  const bool is_register = home.kind == ptx::Home::Kind::in_register;
  if (first != 0 || !is_register) due_.insert({first, {variable, &home}});
  for (std::size_t i = first; is_register && i < statement_at(home.end, scopes_.size()); ++i) {
    if (assigns(source_.statements[i], home.name)) due_.insert({i + 1, {variable, &home}});
  }
}

// Nothing may come between a call and the statements that pass its parameters.
bool Notes::is_within_call(std::size_t statement) const {
  const auto braces = [&](std::size_t index) {
    int scope = source_.statements[index].scope;
    while (scope > 0 && source_.scopes[scope].parent > 0) scope = source_.scopes[scope].parent;
    return scope;
  };
  return statement > 0 && braces(statement) != 0 && braces(statement) == braces(statement - 1);
}

bool Notes::mentions(std::string_view symbol) const {
  return std::ranges::any_of(source_.statements, [&](const ptx::Statement& statement) {
    return std::ranges::count(statement.operands, symbol, &ptx::Operand::name) != 0;
  });
}

Instruction Notes::make(u32 detail) {
  return {.op = Op::note, .weight = 0, .site = builder_.site(), .detail = detail};
}

void Notes::note_value(const Due& due) {
  const auto& [kind, name, value, first, end] = *due.home;
  Instruction note = make(due.variable);
  if (kind == ptx::Home::Kind::constant) note.operands = {builder_.constant(value)};
  if (const auto slot = builder_.find_register(name)) note.operands = {*slot};
  if (const ptx::Variable* symbol = builder_.find_variable(name)) {
    const bool is_shared = symbol->space == VariableSpace::shared;
    const bool is_local = symbol->space == VariableSpace::local;
    // To name shared memory is to ask for it.
    if (is_shared ? !mentions(name) : symbol->is_extern) return;
    if (symbol->space == VariableSpace::param && !builder_.is_kernel_parameter(*symbol)) return;
    note.space = is_shared ? Space::shared : is_local ? Space::local : Space::generic;
    note.operands = {builder_.input(
        {.name = symbol->name, .value = is_local ? builder_.relocated("%SP", value) : value})};
  }
  if (!note.operands.empty()) builder_.emit(std::move(note));
}

void Notes::note_line(std::size_t statement) {
  const ptx::Statement& next = source_.statements[statement];
  const std::pair place(builder_.site(), scopes_[statement]);
  if (place.first == unknown_site || next.borrows_location || place == noted_) return;
  const bool is_prologue = source_.locations[next.location].column == 0;
  // A jump that only joins two paths has the line of whatever stands above it.
  const bool only_joins = next.opcode.starts_with("bra") && statement > 0 &&
                          next.location == source_.statements[statement - 1].location;
  if (is_prologue || only_joins) return;
  noted_ = place;
  builder_.emit(make(place.second));
}

void Notes::add(std::size_t statement) {
  if (can_be_entered_[statement]) noted_.reset();
  if (source_.source_scopes.empty() || is_within_call(statement)) return;
  for (; !due_.empty() && due_.begin()->first <= statement; due_.erase(due_.begin()))
    note_value(due_.begin()->second);
  note_line(statement);
}

}  // namespace warpcamp::sim
