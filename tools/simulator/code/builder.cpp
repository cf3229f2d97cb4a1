#include "code/builder.hpp"

#include <algorithm>
#include <charconv>

#include "memory/windows.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

bool declares(const ptx::Registers& registers, std::string_view name) {
  if (registers.count == 0) return name == registers.name;
  if (!name.starts_with(registers.name)) return false;
  name.remove_prefix(registers.name.size());
  u64 index = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), index);
  return error == std::errc{} && end == name.end() && index < registers.count;
}

}  // namespace

Builder::Builder(Program& program, const ptx::Function& source)
    : program_(program),
      limits_(program.device().description),
      source_(source),
      registers_(source.scopes.size()) {
  function_.source = &source;
  function_.stack_bytes = source.usage.stack_bytes;
  lay_out_frame();
}

// A frame holds the function's own parameters, its locals, and then the parameters of its calls.
void Builder::lay_out_frame() {
  u64 end = 0;
  const auto place = [&](const ptx::Variable& variable) {
    const u64 offset = round_up(end, variable.alignment);
    end = offset + variable.bytes;
    frame_fits_ &= end <= limits_.local_bytes;
    if (!frame_fits_) end = 0;
    const Extent extent{static_cast<u32>(offset), static_cast<u32>(variable.bytes)};
    return extents_[&variable] = frame_fits_ ? extent : Extent{};
  };
  for (const auto& parameter : source_.parameters) function_.parameters.push_back(place(parameter));
  if (source_.is_kernel) end = 0;
  for (const auto& result : source_.results) function_.results.push_back(place(result));

  end = round_up(end, 16);
  function_.locals.offset = end;
  for (const ptx::Scope& scope : source_.scopes) {
    for (const ptx::Variable& variable : scope.variables) {
      if (variable.space != VariableSpace::local) continue;
      place(variable);
      if (frame_fits_) set_arrays_apart(variable);
    }
  }
  function_.locals.bytes = frame_fits_ ? end - function_.locals.offset : 0;

  std::vector<u64> scope_ends;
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

void Builder::set_arrays_apart(const ptx::Variable& locals) {
  if (locals.arrays.empty()) return;
  constexpr u64 widest_alignment = 256;
  locals_offset_ = extents_.at(&locals).offset;
  u64 shift = round_up(locals_offset_ + locals.bytes, widest_alignment);
  const u64 gap = (local_slot_address(0) - shift) / (locals.arrays.size() + 1) / widest_alignment *
                  widest_alignment;
  std::vector<ptx::LocalArray> arrays = locals.arrays;
  std::ranges::sort(arrays, std::greater{}, &ptx::LocalArray::offset);

  for (u64 end = locals.bytes; const auto& [name, offset, bytes, element_bytes] : arrays) {
    if (offset > end || bytes > end - offset) continue;  // A second name for the same bytes.
    end = offset;
    const Extent extent{static_cast<u32>(locals_offset_ + offset), static_cast<u32>(bytes)};
    function_.arrays.push_back({name, extent, element_bytes, shift += gap});
  }
}

u64 Builder::relocated(std::string_view base, u64 offset) const {
  if (base != "%SP" && base != "%SPL") return offset;
  for (const LocalArray& array : function_.arrays) {
    if (locals_offset_ + offset - array.extent.offset < array.extent.bytes)
      return offset - array.shift;
  }
  return offset;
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

// Asynchronous instructions are written in small functions, and a mistake is in how one is called.
bool Builder::is_wrapped(const ptx::Statement& statement) const {
  constexpr int longest_wrapper = 12;
  constexpr std::array marks = {".async", "mbarrier.", "wgmma.", "barrier.cluster", "setmaxnreg"};
  const auto has = [&](const char* mark) {
    return statement.opcode.find(mark) != std::string_view::npos;
  };
  if (statement.location < 0 || at_location_.in_library || std::ranges::none_of(marks, has))
    return false;
  const ptx::Location& own = source_.locations[statement.location];
  return (own.inlined_at >= 0 || !source_.is_kernel) &&
         std::ranges::none_of(source_.locations, [&](const ptx::Location& other) {
           return other.function == own.function && other.line != 0 &&
                  std::abs(other.line - own.line) > longest_wrapper;
         });
}

void Builder::begin(const ptx::Statement& statement) {
  statement_ = &statement;
  statement_starts_.push_back(function_.code.size());
  if (statement.location != location_) at_location_ = origin_of(location_ = statement.location);
  origin_ = at_location_;
  if (is_wrapped(statement)) origin_.site = origin_of(source_.locations[location_].inlined_at).site;
  if (!frame_fits_) {
    throw NotLowered{
        format_text("over {} KiB of local memory in a thread", limits_.local_bytes / 1024)};
  }
}

Function Builder::finish() {
  statement_starts_.push_back(function_.code.size());
  for (Instruction& instruction : function_.code) {
    for (u32& target : instruction.targets) target = statement_starts_[target];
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
                          .forbids_unrolling = statement_->forbids_unrolling,
                          .site = origin_.site,
                          .position = origin_.position,
                          .opcode = statement_->opcode};
  if (!statement_->guard.empty()) instruction.guard = input({.name = statement_->guard});
  return instruction;
}

void Builder::emit(Instruction instruction) {
  require(instruction.op != Op::compute || instruction.operands.size() < most_operands);
  function_.code.push_back(std::move(instruction));
}

void Builder::emit_unsupported(const std::string& what) {
  function_.code.resize(statement_starts_.back());
  function_.code.push_back({.op = Op::unsupported,
                            .guard_negated = statement_->guard_negated,
                            .guard = find_register(statement_->guard).value_or(no_slot),
                            .site = origin_.site,
                            .detail = static_cast<u32>(function_.complaints.size())});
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

Extent Builder::call_parameter(const ptx::Operand& operand) const {
  const auto found = extents_.find(find_variable(operand.name));
  require(found != extents_.end() && !is_kernel_parameter(*found->first));
  return found->second;
}

u32 Builder::label(std::string_view name) const {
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
