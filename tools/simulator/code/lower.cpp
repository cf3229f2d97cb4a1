// Lowers moves, arithmetic and control flow, and hands the other statements on.
#include <algorithm>
#include <array>

#include "code/builder.hpp"
#include "code/notes.hpp"
#include "code/passes.hpp"
#include "memory/windows.hpp"

namespace warpcamp::sim {
namespace {

void lower_move(Builder& builder, Opcode& opcode) {
  const std::string_view type = opcode.take("pred") ? "pred" : take_type(opcode);
  Instruction move = builder.make(Op::move);
  const int outputs = builder.add_outputs(move, builder.operand(0));
  const int inputs = builder.add_inputs(move, builder.operand(1), type);
  require(outputs == 1 || inputs == 1);
  if (outputs > 1) move.op = Op::unpack;
  if (inputs > 1) move.op = Op::pack;
  move.bytes = ptx::size_of_type(type) / (outputs * inputs);
  require(move.op == Op::move || move.bytes > 0);

  // A special register has just been read into a temporary: read it into its place instead.
  std::vector<Instruction>& code = builder.function().code;
  if (move.op == Op::move && move.guard == no_slot && !code.empty() && code.back().weight == 0 &&
      code.back().op == Op::read_special && code.back().operands[0] == move.input(0)) {
    code.back().operands[0] = move.operands[0];
    code.back().weight = 1;
    return;
  }
  builder.emit(std::move(move));
}

void lower_address_conversion(Builder& builder, Opcode& opcode) {
  const bool is_test = opcode.stem() == "isspacep";
  const bool leaves = opcode.take("to");
  Instruction conversion = builder.make(is_test ? Op::is_space : Op::move);
  take_space(opcode, conversion);
  if (!is_test) take_type(opcode);
  // Only shared addresses must fit in 32 bits; the others stay generic all along.
  if (!is_test && conversion.space == Space::shared) {
    conversion.op = Op::enter_window;
    conversion.offset = leaves ? 0 : shared_window;
  }
  require(builder.add_outputs(conversion, builder.operand(0)) == 1);
  conversion.operands.push_back(builder.input_at(1));
  builder.emit(std::move(conversion));
}

// As much as is needed to give a literal its bits.
std::string_view literal_type(OperandType type) {
  if (type == OperandType::pred) return "pred";
  if (type == OperandType::f32) return "f32";
  return type == OperandType::f64 ? "f64" : "";
}

void lower_computation(Builder& builder, Opcode& opcode) {
  const bool paired = builder.operand(0).kind == OperandKind::pair;
  const std::optional<Operation>& operation = builder.operation(builder.opcode(), paired);
  require(operation.has_value());
  if (operation->whole_warp) emit_convergence(builder);

  Instruction computation = builder.make(Op::compute);
  computation.function = operation->function;
  computation.modifiers = operation->modifiers;
  computation.variant = operation->whole_warp ? 1 : 0;
  require(builder.add_outputs(computation, builder.operand(0)) == operation->destinations);
  for (std::size_t i = 1; i < builder.operand_count(); ++i) {
    const std::size_t next = computation.operands.size();
    require(next < operation->operand_types.size());
    ptx::Operand operand = builder.operand(i);
    if (opcode.stem() == "add" && operand.kind == OperandKind::integer)
      operand.value = builder.relocated(builder.operand(1).name, operand.value);
    builder.add_inputs(computation, operand, literal_type(operation->operand_types[next]));
  }
  require(computation.operands.size() == operation->operand_types.size());
  builder.emit(std::move(computation));
  opcode.take_all();
}

void lower_branch(Builder& builder, Opcode& opcode, u32 next_statement) {
  Instruction branch = builder.make(Op::branch);
  if (opcode.take("idx")) {
    require(branch.guard == no_slot);
    branch.op = Op::branch_indexed;
    branch.operands = {builder.input_at(0)};
    for (const std::string_view label : builder.branch_table(builder.operand(1).name)) {
      branch.targets.push_back(builder.label(label));
    }
  } else {
    branch.targets = {builder.label(builder.operand(0).name)};
    if (branch.guard != no_slot) branch.targets.push_back(next_statement);
  }
  builder.emit(std::move(branch));
}

void lower_call(Builder& builder) {
  Call call;
  std::size_t next = 0;
  const auto take_parameters = [&](std::vector<Extent>& extents) {
    if (next == builder.operand_count() || builder.operand(next).kind != OperandKind::list) return;
    for (const ptx::Operand& item : builder.operand(next++).items) {
      extents.push_back(builder.call_parameter(item));
    }
  };
  take_parameters(call.results);
  const std::string_view callee = builder.operand(next++).name;
  take_parameters(call.arguments);

  Instruction instruction = builder.make(Op::call);
  if (const std::optional<Slot> pointer = builder.find_register(callee)) {
    instruction.operands = {*pointer};
  } else {
    require(builder.module().function_index.contains(callee));
    call.callee = builder.module().function_index.at(callee);
  }
  instruction.detail = builder.function().calls.size();
  builder.function().calls.push_back(std::move(call));
  builder.emit(std::move(instruction));
}

void lower_statement(Builder& builder, u32 next_statement) {
  constexpr std::array<std::string_view, 5> hints = {"nanosleep", "prefetch", "prefetchu",
                                                     "pmevent", "applypriority"};
  Opcode opcode(builder.opcode());
  const std::string_view stem = opcode.stem();
  if (stem == "bra" || stem == "brx" || stem == "call" || stem == "ret") opcode.take("uni");

  if (stem == "mov") {
    lower_move(builder, opcode);
  } else if (stem == "cvta" || stem == "isspacep") {
    lower_address_conversion(builder, opcode);
  } else if (stem == "bra" || stem == "brx") {
    lower_branch(builder, opcode, next_statement);
  } else if (stem == "call") {
    lower_call(builder);
  } else if (stem == "ret" || stem == "exit") {
    builder.emit(builder.make(stem == "ret" ? Op::ret : Op::exit));
  } else if (stem == "trap" || stem == "brkpt") {
    builder.emit(builder.make(Op::trap));
  } else if (std::ranges::find(hints, stem) != hints.end()) {
    opcode.take_all();
    builder.emit(builder.make(stem == "prefetch" ? Op::prefetch : Op::nothing));
  } else if (stem == "createpolicy") {  // There is no cache for a policy to steer.
    opcode.take_all();
    Instruction policy = builder.make(Op::move);
    policy.operands = {builder.output_at(0), builder.constant(0)};
    policy.outputs = 1;
    builder.emit(std::move(policy));
  } else if (!lower_hopper(builder, opcode) && !lower_memory(builder, opcode) &&
             !lower_textures(builder, opcode) && !lower_synchronization(builder, opcode)) {
    lower_computation(builder, opcode);
  }
  require(opcode.all_taken());
}

}  // namespace

std::string_view take_type(Opcode& opcode) {
  const std::string_view type =
      opcode.take_if([](std::string_view suffix) { return ptx::size_of_type(suffix) != 0; });
  require(!type.empty() && ptx::size_of_type(type) <= 8);
  return type;
}

void take_space(Opcode& opcode, Instruction& instruction) {
  using enum Space;
  constexpr std::array spaces = {generic, global, constant,  local,     shared,
                                 shared,  shared, parameter, parameter, parameter};
  const int index = opcode.take_one_of({"global", "const", "local", "shared::cluster", "shared",
                                        "shared::cta", "param", "param::entry", "param::func"});
  instruction.space = spaces[index + 1];
  instruction.reaches_cluster = index == 3 || instruction.space == generic;
}

Function lower(Program& program, const ptx::Function& source) {
  Builder builder(program, source);
  std::optional<Notes> notes;
  if (!program.device().platform.trace_file.empty()) notes.emplace(builder, source);
  for (u32 next = 1; const ptx::Statement& statement : source.statements) {
    try {
      builder.begin(statement);
      if (notes) notes->add(next - 1);
      lower_statement(builder, next);
    } catch (const NotLowered& failure) {
      builder.emit_unsupported(failure.what);
    }
    ++next;
  }
  return builder.finish();
}

}  // namespace warpcamp::sim
