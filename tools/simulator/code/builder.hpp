#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "code/opcode.hpp"
#include "code/program.hpp"

namespace warpcamp::sim {

using OperandKind = ptx::Operand::Kind;
using VariableSpace = ptx::Variable::Space;

/// Thrown while lowering a statement that cannot be run.
struct NotLowered {
  std::string what;  ///< empty for the instruction itself
};

inline void require(bool condition) {
  if (!condition) throw NotLowered{};
}

/// Collects the instructions of one function, and resolves the names in its statements.
class Builder {
 public:
  Builder(Program& program, const ptx::Function& source);

  /// Starts a statement. Later calls refer to it.
  void begin(const ptx::Statement& statement);
  Function finish();

  Function& function() { return function_; }
  const ptx::Module& module() const { return program_.module(); }
  const std::optional<Operation>& operation(std::string_view opcode, bool paired = false) {
    return program_.operation(opcode, paired);
  }
  std::string_view opcode() const { return statement_->opcode; }
  Site site() const { return origin_.site; }
  std::size_t operand_count() const { return statement_->operands.size(); }
  const ptx::Operand& operand(std::size_t index) const;

  /// An instruction with the statement's guard and place in the source.
  Instruction make(Op op);
  void emit(Instruction instruction);
  void emit_unsupported(const std::string& what);

  /// Inputs may emit instructions that prepare them.
  Slot input(const ptx::Operand& operand, std::string_view type = "");
  Slot output(const ptx::Operand& operand);
  Slot input_at(std::size_t index, std::string_view type = "") {
    return input(operand(index), type);
  }
  Slot output_at(std::size_t index) { return output(operand(index)); }
  Slot constant(u64 value);
  Slot temporary() { return function_.registers++; }

  /// These append an operand, or each item of a list or pair, and return how many there were.
  int add_outputs(Instruction& instruction, const ptx::Operand& operand);
  int add_inputs(Instruction& instruction, const ptx::Operand& operand, std::string_view type = "");

  /// Appends the base of an [address], and sets the offset. Refines the space of a parameter.
  void add_address(Instruction& instruction, const ptx::Operand& address);

  /// An [address] with its offset added, for an instruction that has several.
  Slot whole_address(const ptx::Operand& address);

  /// Targets are statement numbers until finish().
  u32 label(std::string_view name) const;
  const std::vector<std::string_view>& branch_table(std::string_view name) const;

  Extent call_parameter(const ptx::Operand& operand) const;
  /// What to add to `base` in place of `offset`, which differs if the sum is in a local array.
  u64 relocated(std::string_view base, u64 offset) const;
  bool is_predicate(const ptx::Operand& operand) const;
  bool is_kernel_parameter(const ptx::Variable& variable) const;
  std::optional<Slot> find_register(std::string_view name);
  const ptx::Variable* find_variable(std::string_view name) const;

 private:
  struct Origin {
    Site site = unknown_site;
    u32 position = 0;
    bool in_library = true;
  };

  void lay_out_frame();
  void set_arrays_apart(const ptx::Variable& locals);
  Origin origin_of(int location) const;
  bool is_wrapped(const ptx::Statement& statement) const;

  Slot special_register(std::string_view name);
  Slot address_of(std::string_view name, u64 offset);
  Slot emit_helper(Instruction instruction, std::initializer_list<Slot> inputs);

  Program& program_;
  const DeviceDescription& limits_;
  const ptx::Function& source_;
  Function function_;
  const ptx::Statement* statement_ = nullptr;
  int location_ = -1;
  Origin at_location_;
  Origin origin_;
  std::vector<u32> statement_starts_;
  std::vector<std::unordered_map<std::string_view, Slot>> registers_;  ///< by scope
  std::unordered_map<u64, Slot> constants_;
  std::map<const ptx::Variable*, Extent> extents_;
  bool frame_fits_ = true;
  u32 locals_offset_ = 0;
};

// Each of these lowers the statement and returns true, or returns false if it is not of their kind.
bool lower_memory(Builder& builder, Opcode& opcode);
bool lower_synchronization(Builder& builder, Opcode& opcode);
bool lower_hopper(Builder& builder, Opcode& opcode);
bool lower_textures(Builder& builder, Opcode& opcode);

std::string_view take_type(Opcode& opcode);
void take_space(Opcode& opcode, Instruction& instruction);
void take_cache_hints(Opcode& opcode);
void take_ordering(Opcode& opcode, Instruction& instruction);

/// Emits what makes all lanes of the warp meet before a matrix instruction.
void emit_convergence(Builder& builder);

}  // namespace warpcamp::sim
