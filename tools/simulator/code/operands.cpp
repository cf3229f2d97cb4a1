// From a statement's operands to slots.
#include "code/builder.hpp"
#include "memory/windows.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {

Slot Builder::constant(u64 value) {
  const auto [entry, is_new] =
      constants_.try_emplace(value, ~static_cast<Slot>(function_.constants.size()));
  if (is_new) function_.constants.emplace_back().fill(value);
  return entry->second;
}

Slot Builder::special_register(std::string_view name) {
  // clang-format off
  static constexpr std::array<std::pair<std::string_view, Special>, 25> specials = {{
      {"%tid", Special::thread_index}, {"%ntid", Special::block_size},
      {"%ctaid", Special::block_index}, {"%nctaid", Special::grid_size},
      {"%cluster_nctaid", Special::cluster_size}, {"%clusterid", Special::cluster_index},
      {"%nclusterid", Special::cluster_count}, {"%cluster_ctaid", Special::index_in_cluster},
      {"%cluster_ctarank", Special::cluster_rank}, {"%cluster_nctarank", Special::cluster_blocks},
      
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
    return emit_helper(
        {.op = Op::read_special, .variant = static_cast<u8>(special), .offset = dimension}, {});
  }
  throw NotLowered{format_text("the register {}", name)};
}

Slot Builder::address_of(std::string_view name, u64 offset) {
  const ptx::Variable* variable = find_variable(name);
  if (variable == nullptr) {
    const std::optional<u64> function = program_.address_of(name);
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
                        .variant = static_cast<u8>(Special::frame_address),
                        .offset = static_cast<s64>(in_frame->second.offset + offset)},
                       {});
  }
  if (variable->is_extern && variable->space != VariableSpace::shared) {
    throw NotLowered{format_text("{}, a variable that another file defines", demangle(name))};
  }
  const u64 address = program_.address_of(*variable);
  if (variable->space == VariableSpace::shared) {
    function_.shared_slots.push_back(address >> shared_slot_bits);
  }
  if (variable->is_extern &&
      module().capability >= hopper) {  // It follows the kernel's static memory.
    return emit_helper({.op = Op::read_special,
                        .variant = static_cast<u8>(Special::dynamic_shared_start),
                        .offset = static_cast<s64>(offset)},
                       {});
  }
  return constant(address + offset);
}

Slot Builder::input(const ptx::Operand& operand, std::string_view type) {
  if (operand.kind == OperandKind::integer || operand.kind == OperandKind::float32 ||
      operand.kind == OperandKind::float64) {
    return constant(ptx::literal_bits(operand, type));
  }
  require(operand.kind == OperandKind::name);
  const std::optional<Slot> slot = find_register(operand.name);
  if (!slot) {
    return operand.name.starts_with('%') && find_variable(operand.name) == nullptr
               ? special_register(operand.name)
               : address_of(operand.name, operand.value);
  }
  require(operand.value == 0);
  if (!operand.negated) return *slot;
  const Operation& negation = *operation("not.pred");
  return emit_helper(
      {.op = Op::compute, .function = negation.function, .modifiers = negation.modifiers}, {*slot});
}

Slot Builder::output(const ptx::Operand& operand) {
  require(operand.kind == OperandKind::name);
  if (operand.name == "_") return temporary();
  const std::optional<Slot> slot = find_register(operand.name);
  require(slot.has_value());
  return *slot;
}

int Builder::add_outputs(Instruction& instruction, const ptx::Operand& operand) {
  if (operand.kind != OperandKind::list && operand.kind != OperandKind::pair) {
    instruction.operands.push_back(output(operand));
  }
  for (const ptx::Operand& item : operand.items) instruction.operands.push_back(output(item));
  const int added = instruction.inputs();
  require(added > 0 && instruction.operands.size() <= UINT8_MAX);
  instruction.outputs = instruction.operands.size();
  return added;
}

int Builder::add_inputs(Instruction& instruction, const ptx::Operand& operand,
                        std::string_view type) {
  if (operand.kind != OperandKind::list) {
    instruction.operands.push_back(input(operand, type));
    return 1;
  }
  require(!operand.items.empty());
  for (const ptx::Operand& item : operand.items) instruction.operands.push_back(input(item, type));
  return static_cast<int>(operand.items.size());
}

Slot Builder::whole_address(const ptx::Operand& address) {
  require(address.kind == OperandKind::address);
  const Slot base = address.name.empty() ? constant(0) : input({.name = address.name});
  if (address.value == 0) return base;
  const Operation& sum = *operation("add.u64");
  return emit_helper({.op = Op::compute,
                      .function = sum.function,
                      .modifiers = sum.modifiers,
                      .opcode = "add.u64"},
                     {base, constant(relocated(address.name, address.value))});
}

void Builder::add_address(Instruction& instruction, const ptx::Operand& address) {
  require(address.kind == OperandKind::address && address.items.empty());
  instruction.offset = static_cast<s64>(relocated(address.name, address.value));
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

}  // namespace warpcamp::sim
