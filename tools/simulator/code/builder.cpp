#include "code/builder.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "memory/windows.hpp"
#include "support/format.hpp"
#include "support/lanes.hpp"

namespace warpcamp::sim {
namespace {

using Kind = ptx::Operand::Kind;
using VariableSpace = ptx::Variable::Space;

bool declares(const ptx::Registers& registers, std::string_view name) {
  if (registers.count == 0) return name == registers.name;
  if (!name.starts_with(registers.name)) return false;
  name.remove_prefix(registers.name.size());
  std::uint64_t index = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), index);
  return error == std::errc{} && end == name.end() && index < registers.count;
}

}  // namespace

Builder::Builder(Program& program, const ptx::Function& source)
    : program_(program),
      limits_(program.device().description),
      source_(source),
      registers_(source.scopes.size()) {
  lay_out_frame();
}

// A frame holds the function's own parameters, its locals, and then the parameters of its calls.
void Builder::lay_out_frame() {
  std::uint64_t end = 0;
  const auto place = [&](const ptx::Variable& variable) {
    const std::uint64_t offset = round_up(end, variable.alignment);
    end = offset + variable.bytes;
    frame_fits_ &= end <= limits_.local_bytes;
    if (!frame_fits_) end = 0;
    const Extent extent{static_cast<std::uint32_t>(offset),
                        static_cast<std::uint32_t>(variable.bytes)};
    return extents_[&variable] = frame_fits_ ? extent : Extent{};
  };
  for (const auto& parameter : source_.parameters) function_.parameters.push_back(place(parameter));
  if (source_.is_kernel) end = 0;
  for (const auto& result : source_.results) function_.results.push_back(place(result));

  end = round_up(end, 16);
  function_.locals.offset = end;
  for (const ptx::Scope& scope : source_.scopes) {
    for (const ptx::Variable& variable : scope.variables) {
      if (variable.space == VariableSpace::local) place(variable);
    }
  }
  function_.locals.bytes = frame_fits_ ? end - function_.locals.offset : 0;

  std::vector<std::uint64_t> scope_ends;
  for (const ptx::Scope& scope : source_.scopes) {
    if (scope.parent >= 0) end = scope_ends[scope.parent];
    for (const ptx::Variable& variable : scope.variables) {
      if (variable.space == VariableSpace::param) place(variable);
    }
    scope_ends.push_back(end);
  }
  function_.frame_bytes = round_up(std::ranges::max(scope_ends), 16);
  if (!frame_fits_) {
    function_.parameters.clear();
    function_.results.clear();
  }
}

Builder::Origin Builder::origin_of(int location) const {
  Origin origin;
  for (int i = location; i >= 0; i = source_.locations[i].inlined_at) {
    const ptx::Location& at = source_.locations[i];
    for (const int part : {at.file, at.line, at.column}) {
      origin.position = origin.position * 1000003 + part;
    }
    const std::string* file = program_.user_file(at.file);
    if (i == location) origin.in_library = file == nullptr;
    if (file != nullptr && origin.site == unknown_site && at.line != 0) {
      origin.site = program_.device().platform.sites.intern(*file, at.line);
    }
  }
  return origin;
}

void Builder::begin(const ptx::Statement& statement) {
  statement_ = &statement;
  statement_starts_.push_back(function_.code.size());
  if (statement.location != location_) origin_ = origin_of(location_ = statement.location);
  if (!frame_fits_) {
    throw NotLowered{
        format_text("over {} KiB of local memory in a thread", limits_.local_bytes / 1024)};
  }
}

Function Builder::finish() {
  statement_starts_.push_back(function_.code.size());
  for (Instruction& instruction : function_.code) {
    for (std::uint32_t& target : instruction.targets) target = statement_starts_[target];
  }
  function_.code.push_back({.op = Op::ret, .weight = 0});
  if (const auto found = registers_[0].find("%SP"); found != registers_[0].end()) {
    function_.stack_pointer = found->second;
  }
  return std::move(function_);
}

const ptx::Operand& Builder::operand(std::size_t index) const {
  require(index < operand_count());
  return statement_->operands[index];
}

Instruction Builder::make(Op op) {
  Instruction instruction{.op = op,
                          .guard_negated = statement_->guard_negated,
                          .in_library = origin_.in_library,
                          .site = origin_.site,
                          .position = origin_.position,
                          .opcode = statement_->opcode};
  if (!statement_->guard.empty()) instruction.guard = input({.name = statement_->guard});
  return instruction;
}

void Builder::emit(Instruction instruction) {
  require(instruction.operands.size() < most_operands);
  function_.code.push_back(std::move(instruction));
}

void Builder::emit_unsupported(const std::string& what) {
  function_.code.resize(statement_starts_.back());
  function_.code.push_back({.op = Op::unsupported,
                            .guard_negated = statement_->guard_negated,
                            .guard = find_register(statement_->guard).value_or(no_slot),
                            .site = origin_.site,
                            .detail = static_cast<std::uint32_t>(function_.complaints.size())});
  function_.complaints.push_back(what.empty() ? format_text("the instruction {}", opcode()) : what);
}

Slot Builder::emit_helper(Instruction instruction, std::initializer_list<Slot> inputs) {
  const Slot result = temporary();
  instruction.weight = 0;
  instruction.site = origin_.site;
  instruction.in_library = origin_.in_library;
  instruction.outputs = 1;
  instruction.operands = {result};
  instruction.operands.insert(instruction.operands.end(), inputs);
  emit(std::move(instruction));
  return result;
}

std::optional<Slot> Builder::find_register(std::string_view name) {
  for (int scope = statement_->scope; scope >= 0; scope = source_.scopes[scope].parent) {
    if (const auto known = registers_[scope].find(name); known != registers_[scope].end()) {
      return known->second;
    }
    for (const ptx::Registers& registers : source_.scopes[scope].registers) {
      if (declares(registers, name)) return registers_[scope][name] = temporary();
    }
  }
  return std::nullopt;
}

bool Builder::is_predicate(const ptx::Operand& operand) const {
  for (int scope = statement_->scope; scope >= 0; scope = source_.scopes[scope].parent) {
    for (const ptx::Registers& registers : source_.scopes[scope].registers) {
      if (declares(registers, operand.name)) return registers.is_predicate;
    }
  }
  return false;
}

const ptx::Variable* Builder::find_variable(std::string_view name) const {
  const auto among = [&](const std::vector<ptx::Variable>& variables) -> const ptx::Variable* {
    const auto found = std::ranges::find(variables, name, &ptx::Variable::name);
    return found == variables.end() ? nullptr : &*found;
  };
  for (int scope = statement_->scope; scope >= 0; scope = source_.scopes[scope].parent) {
    if (const auto* variable = among(source_.scopes[scope].variables)) return variable;
  }
  if (const auto* parameter = among(source_.parameters)) return parameter;
  if (const auto* result = among(source_.results)) return result;
  const auto found = module().variables.find(name);
  return found == module().variables.end() ? nullptr : &found->second;
}

bool Builder::is_kernel_parameter(const ptx::Variable& variable) const {
  const auto is_it = [&](const ptx::Variable& parameter) { return &parameter == &variable; };
  return source_.is_kernel && std::ranges::any_of(source_.parameters, is_it);
}

Slot Builder::constant(std::uint64_t value) {
  const auto [entry, is_new] =
      constants_.try_emplace(value, ~static_cast<Slot>(function_.constants.size()));
  if (is_new) function_.constants.emplace_back().fill(value);
  return entry->second;
}

Slot Builder::special_register(std::string_view name) {
  // clang-format off
  static constexpr std::array<std::pair<std::string_view, Special>, 19> specials = {{
      {"%tid", Special::thread_index}, {"%ntid", Special::block_size},
      {"%ctaid", Special::block_index}, {"%nctaid", Special::grid_size},
      {"%laneid", Special::lane}, {"%warpid", Special::warp}, {"%smid", Special::sm},
      {"%lanemask_eq", Special::lanes_equal},
      {"%lanemask_lt", Special::lanes_below}, {"%lanemask_le", Special::lanes_not_above},
      {"%lanemask_gt", Special::lanes_above}, {"%lanemask_ge", Special::lanes_not_below},
      {"%clock", Special::clock}, {"%clock64", Special::clock},
      {"%globaltimer", Special::clock}, {"%globaltimer_lo", Special::clock},
      {"%dynamic_smem_size", Special::dynamic_shared_bytes},
      {"%envreg1", Special::grid_workspace_high}, {"%envreg2", Special::grid_workspace_low}}};
  // clang-format on
  if (name == "%nsmid") return constant(limits_.sm_count);
  if (name == "%nwarpid") return constant(limits_.threads_per_sm / warp_size);
  if (name == "%reserved_smem_offset_1") return constant(shared_slot_address(reserved_shared_slot));
  const std::string_view stem = name.substr(0, name.find('.'));
  const int dimension = stem == name ? 0 : name.back() - 'x';
  for (const auto& [text, special] : specials) {
    if (text != stem || dimension < 0 || dimension > 2) continue;
    return emit_helper({.op = Op::read_special,
                        .variant = static_cast<std::uint8_t>(special),
                        .offset = dimension},
                       {});
  }
  throw NotLowered{format_text("the register {}", name)};
}

Slot Builder::address_of(std::string_view name, std::uint64_t offset) {
  const ptx::Variable* variable = find_variable(name);
  if (variable == nullptr) {
    const std::optional<std::uint64_t> function = program_.address_of(name);
    if (!function) throw NotLowered{format_text("the name {}", name)};
    return constant(*function);
  }
  if (is_kernel_parameter(*variable)) {
    return constant(parameter_window + extents_.at(variable).offset + offset);
  }
  if (const auto in_frame = extents_.find(variable); in_frame != extents_.end()) {
    if (variable->space == VariableSpace::param) {  // Pointers may now reach the parameters too.
      function_.locals = {0, function_.locals.offset + function_.locals.bytes};
    }
    return emit_helper({.op = Op::read_special,
                        .variant = static_cast<std::uint8_t>(Special::frame_address),
                        .offset = static_cast<std::int64_t>(in_frame->second.offset + offset)},
                       {});
  }
  if (variable->is_extern && variable->space != VariableSpace::shared) {
    throw NotLowered{format_text("{}, a variable that another file defines", demangle(name))};
  }
  const std::uint64_t address = program_.address_of(*variable);
  if (variable->space == VariableSpace::shared) {
    function_.shared_slots.push_back(address >> shared_slot_bits);
  }
  return constant(address + offset);
}

Slot Builder::input(const ptx::Operand& operand, std::string_view type) {
  if (operand.kind == Kind::integer || operand.kind == Kind::float32 ||
      operand.kind == Kind::float64) {
    return constant(ptx::literal_bits(operand, type));
  }
  require(operand.kind == Kind::name);
  const std::optional<Slot> slot = find_register(operand.name);
  if (!slot) {
    return operand.name.starts_with('%') ? special_register(operand.name)
                                         : address_of(operand.name, operand.value);
  }
  require(operand.value == 0);
  if (!operand.negated) return *slot;
  const Operation& negation = *operation("not.pred");
  return emit_helper(
      {.op = Op::compute, .function = negation.function, .modifiers = negation.modifiers}, {*slot});
}

Slot Builder::output(const ptx::Operand& operand) {
  require(operand.kind == Kind::name);
  if (operand.name == "_") return temporary();
  const std::optional<Slot> slot = find_register(operand.name);
  require(slot.has_value());
  return *slot;
}

int Builder::add_outputs(Instruction& instruction, const ptx::Operand& operand) {
  if (operand.kind != Kind::list && operand.kind != Kind::pair) {
    instruction.operands.push_back(output(operand));
  }
  for (const ptx::Operand& item : operand.items) instruction.operands.push_back(output(item));
  const int added = instruction.inputs();
  require(added > 0 && instruction.operands.size() < most_operands);
  instruction.outputs = instruction.operands.size();
  return added;
}

int Builder::add_inputs(Instruction& instruction, const ptx::Operand& operand,
                        std::string_view type) {
  if (operand.kind != Kind::list) {
    instruction.operands.push_back(input(operand, type));
    return 1;
  }
  require(!operand.items.empty());
  for (const ptx::Operand& item : operand.items) instruction.operands.push_back(input(item, type));
  return static_cast<int>(operand.items.size());
}

void Builder::add_address(Instruction& instruction, const ptx::Operand& address) {
  require(address.kind == Kind::address && address.items.empty());
  instruction.offset = static_cast<std::int64_t>(address.value);
  const bool is_register = find_register(address.name).has_value();
  const ptx::Variable* variable = is_register ? nullptr : find_variable(address.name);
  if (variable != nullptr && variable->space == VariableSpace::param) {
    require(extents_.contains(variable));
    instruction.space = is_kernel_parameter(*variable) ? Space::parameter : Space::frame;
    instruction.offset += extents_.at(variable).offset;
    instruction.operands.push_back(constant(0));
    return;
  }
  // A parameter's address, once in a register, is a generic one.
  if (instruction.space == Space::parameter) instruction.space = Space::generic;
  if (variable != nullptr && variable->space == VariableSpace::shared) {
    instruction.space = Space::shared;
  }
  instruction.operands.push_back(address.name.empty() ? constant(0)
                                                      : input({.name = address.name}));
}

Extent Builder::call_parameter(const ptx::Operand& operand) const {
  const auto found = extents_.find(find_variable(operand.name));
  require(found != extents_.end() && !is_kernel_parameter(*found->first));
  return found->second;
}

std::uint32_t Builder::label(std::string_view name) const {
  for (int scope = statement_->scope; scope >= 0; scope = source_.scopes[scope].parent) {
    const auto& labels = source_.scopes[scope].labels;
    if (const auto found = labels.find(name); found != labels.end()) return found->second;
  }
  throw NotLowered{};
}

const std::vector<std::string_view>& Builder::branch_table(std::string_view name) const {
  for (int scope = statement_->scope; scope >= 0; scope = source_.scopes[scope].parent) {
    const auto& tables = source_.scopes[scope].branch_tables;
    if (const auto found = tables.find(name); found != tables.end()) return found->second;
  }
  throw NotLowered{};
}

}  // namespace warpcamp::sim
