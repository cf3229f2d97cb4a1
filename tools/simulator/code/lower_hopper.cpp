// Lowers what compute capability 9.0 has added: clusters, bulk copies and wgmma.
#include <utility>

#include "code/builder.hpp"

namespace warpcamp::sim {
namespace {

void emit_wait(Builder& builder, Awaited awaited, s64 number = 0) {
  Instruction wait = builder.make(Op::wait);
  wait.variant = static_cast<u8>(awaited);
  wait.offset = number;
  builder.emit(std::move(wait));
}

void lower_cluster_barrier(Builder& builder, Opcode& opcode) {
  opcode.take("aligned");
  Instruction arrival = builder.make(Op::arrive_in_cluster);
  arrival.releases = opcode.take_one_of({"relaxed", "release", "acquire"}) != 0;
  if (opcode.take("wait")) return emit_wait(builder, Awaited::cluster);
  require(opcode.take("arrive"));
  builder.emit(std::move(arrival));
}

void lower_mapping(Builder& builder, Opcode& opcode) {
  Instruction mapping = builder.make(opcode.stem() == "mapa" ? Op::map_shared : Op::rank_of);
  take_space(opcode, mapping);
  take_type(opcode);
  builder.add_outputs(mapping, builder.operand(0));
  for (std::size_t i = 1; i < builder.operand_count(); ++i)
    mapping.operands.push_back(builder.input_at(i));
  builder.emit(std::move(mapping));
}

std::string_view take_reduction(Opcode& opcode) {
  opcode.take("noftz");
  for (const std::string_view name : {"add", "min", "max", "inc", "dec", "and", "or", "xor"}) {
    if (opcode.take(name)) return name;
  }
  throw NotLowered{};
}

void lower_remote_store(Builder& builder, Opcode& opcode) {
  Instruction store = builder.make(Op::store_remote);
  opcode.take("weak");
  take_space(opcode, store);
  take_ordering(opcode, store);
  require(opcode.take("mbarrier::complete_tx::bytes"));
  const int length = 1 << (opcode.take_one_of({"v2", "v4"}) + 1);
  const std::string_view type = take_type(opcode);
  store.bytes = ptx::size_of_type(type);
  if (opcode.stem() == "red") {
    store.combiner = find_combiner(take_reduction(opcode), type);
    require(store.combiner != nullptr);
  }
  store.operands = {builder.whole_address(builder.operand(0)),
                    builder.whole_address(builder.operand(2))};
  require(builder.add_inputs(store, builder.operand(1), type) == length);
  builder.emit(std::move(store));
}

void lower_bulk_copy(Builder& builder, Opcode& opcode) {
  BulkForm form;
  take_cache_hints(opcode);
  if (opcode.take("tensor"))
    form.dimensions = 1 + opcode.take_one_of({"1d", "2d", "3d", "4d", "5d"});
  opcode.take("tile");
  form.to_global = opcode.take("bulk_group");
  require(form.to_global || opcode.take("mbarrier::complete_tx::bytes"));
  form.from_global = opcode.take("global") && !form.to_global;
  form.multicasts = opcode.take("multicast::cluster");
  for (const char* space : {"shared::cluster", "shared::cta", "shared"}) opcode.take(space);
  if (opcode.take("reduce")) {
    form.reduction = take_reduction(opcode);
    if (form.dimensions == 0) form.type = take_type(opcode);
  }

  Instruction copy = builder.make(Op::bulk_copy);
  copy.reaches_cluster = true;
  copy.operands = {builder.whole_address(builder.operand(0)),
                   builder.whole_address(builder.operand(1))};
  std::size_t next = 2;
  const Slot none = builder.constant(0);
  copy.operands.push_back(form.dimensions == 0 ? builder.input_at(next++) : none);
  copy.operands.push_back(form.to_global ? none : builder.whole_address(builder.operand(next++)));
  copy.operands.push_back(form.multicasts ? builder.input_at(next) : none);
  if (form.dimensions != 0) {
    const std::vector<ptx::Operand>& items = builder.operand(form.to_global ? 0 : 1).items;
    require(items.size() == 1 && builder.add_inputs(copy, items[0]) == form.dimensions);
  }
  copy.detail = builder.function().bulk_forms.size();
  builder.function().bulk_forms.push_back(form);
  builder.emit(std::move(copy));
}

void lower_bulk(Builder& builder, Opcode& opcode) {
  require(opcode.take("async"));
  if (opcode.take("prefetch")) {
    opcode.take_all();
    builder.emit(builder.make(Op::prefetch));
  } else if (opcode.take("commit_group")) {
    builder.emit(builder.make(Op::commit_bulk));
  } else if (opcode.take("wait_group")) {
    Instruction wait = builder.make(Op::wait_for_bulk);
    wait.variant = opcode.take("read") ? 1 : 0;
    wait.offset = static_cast<u16>(builder.operand(0).value);
    builder.emit(std::move(wait));
  } else {
    lower_bulk_copy(builder, opcode);
  }
}

// D, A, B, whether to add, and then for some types the two signs and the transpositions.
void lower_product(Builder& builder) {
  const std::optional<GroupProduct> arithmetic = find_group_product(builder.opcode());
  require(arithmetic.has_value());
  ProductForm form{*arithmetic};
  form.has_a_in_registers = builder.operand(1).kind == OperandKind::list;
  const std::size_t count = builder.operand_count();
  if (count >= 6) form.sign = static_cast<int>(builder.operand(4).value * builder.operand(5).value);
  form.transposes_a = count == 8 && builder.operand(6).value != 0;
  form.transposes_b = count >= 7 && builder.operand(count - 1).value != 0;

  Instruction product = builder.make(Op::group_product);
  product.space = Space::shared;
  require(builder.add_outputs(product, builder.operand(0)) == arithmetic->registers());
  product.operands.push_back(builder.input_at(3, "pred"));
  product.operands.push_back(builder.input_at(2));
  require(builder.add_inputs(product, builder.operand(1)) == (form.has_a_in_registers ? 4 : 1));
  builder.add_inputs(product, builder.operand(0));
  product.detail = builder.function().products.size();
  builder.function().products.push_back(form);
  builder.emit(std::move(product));
}

void lower_wgmma(Builder& builder, Opcode& opcode) {
  emit_convergence(builder);
  if (opcode.take("fence")) {
    builder.emit(builder.make(Op::fence_products));
  } else if (opcode.take("commit_group")) {
    builder.emit(builder.make(Op::commit_products));
  } else if (opcode.take("wait_group")) {
    emit_wait(builder, Awaited::products, static_cast<u16>(builder.operand(0).value));
  } else {
    lower_product(builder);
  }
  opcode.take_all();
}

}  // namespace

bool lower_hopper(Builder& builder, Opcode& opcode) {
  const std::string_view stem = opcode.stem();
  if (stem == "barrier" && opcode.take("cluster")) {
    lower_cluster_barrier(builder, opcode);
  } else if (stem == "mapa" || stem == "getctarank") {
    lower_mapping(builder, opcode);
  } else if ((stem == "st" || stem == "red") && opcode.take("async")) {
    lower_remote_store(builder, opcode);
  } else if (stem == "cp" && opcode.take("bulk")) {
    lower_bulk(builder, opcode);
  } else if (stem == "wgmma") {
    lower_wgmma(builder, opcode);
  } else if (stem == "setmaxnreg") {
    const auto count = static_cast<s64>(builder.operand(0).value);
    emit_wait(builder, Awaited::registers, opcode.take("inc") ? count : -count);
    opcode.take_all();
  } else if (stem == "griddepcontrol") {
    builder.emit(builder.make(opcode.take("wait") ? Op::wait_for_grid : Op::nothing));
    opcode.take("launch_dependents");
  } else {
    return false;
  }
  return true;
}

}  // namespace warpcamp::sim
