#include "estimate/steps.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include "code/opcode.hpp"
#include "code/passes.hpp"
#include "support/lanes.hpp"

namespace warpcamp::sim {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_among(std::string_view name, Names names) { return std::ranges::count(names, name) != 0; }

bool has_any(const Instruction& instruction, Names suffixes) {
  return Opcode(instruction.opcode).take_one_of(suffixes) >= 0;
}

std::string_view stem_of(const Instruction& instruction) {
  return instruction.opcode.substr(0, instruction.opcode.find('.'));
}

bool writes(const Instruction& instruction, Slot slot) {
  return std::count(instruction.operands.begin(),
                    instruction.operands.begin() + instruction.outputs, slot) != 0;
}

Step step_of(const Model::Operation& operation, Limit unit, double count = 1,
             double extra_slots = 0) {
  return {count * operation.slots + extra_slots, unit, count * operation.cycles, operation.latency};
}

bool counts(const Instruction& each) {
  return is_among(each.opcode, {"add.s32", "add.s64"}) && each.input(0) == each.operands[0] &&
         each.input(1) < 0;
}

// A short loop of one piece, which ends with a test of a counter that moves by a constant.
bool will_be_unrolled(const Function& function, const std::vector<Step>& steps, u32 latch) {
  constexpr u32 longest = 24;
  const std::vector<Instruction>& code = function.code;
  const u32 top = code[latch].targets.size() == 1 ? code[latch].targets[0] : latch;
  if (top + 3 > latch || latch - top > longest || !code[latch - 2].opcode.starts_with("setp"))
    return false;
  bool is_counted = false;
  for (u32 pc = top; pc < latch - 1; ++pc) {
    const Instruction& each = code[pc];
    if (each.forbids_unrolling || (each.op > Op::store && steps[pc].joins_at == 0)) return false;
    is_counted |=
        counts(each) && std::ranges::count(code[latch - 2].operands, each.operands[0]) != 0;
  }
  return is_counted;
}

class Pricing {
 public:
  Pricing(const Function& function, const Model& model)
      : code_(function.code), model_(model), starts_(find_block_starts(function)) {}

  Step price(u32 pc) {
    const Instruction& instruction = code_[pc];
    const Step plain{.slots = 1, .latency = model_.integer.latency};
    switch (instruction.op) {
      case Op::compute:
        return is_fused(pc) ? Step{.flops = computation(pc).flops} : computation(pc);
      case Op::move:
      case Op::unpack:
      case Op::enter_window:
      case Op::prefetch:
      case Op::nothing:
        return {};
      case Op::pack:
        return instruction.bytes < 4 ? integer() : Step{};
      case Op::read_special:
        return is_among_parameters(instruction)
                   ? Step{}
                   : Step{.slots = 1, .latency = model_.shared_latency};
      case Op::load:
      case Op::store:
      case Op::atomic:
        return access(instruction);
      case Op::fetch_texture:
      case Op::load_surface:
      case Op::store_surface:
        return {1, Limit::l1, warp_size / Model::schedulers, model_.l2_latency};
      case Op::group_product:
        return group_product(instruction);
      case Op::barrier:
        return {1, Limit::barriers, model_.barrier_cycles};
      case Op::collective:
        return collective(static_cast<Collective>(instruction.variant));
      case Op::branch:
        return branch(pc);
      default:
        return plain;
    }
  }

 private:
  Step integer(double count = 1) const { return step_of(model_.integer, Limit::integer, count); }

  static bool is_among_parameters(const Instruction& read) {
    const auto special = static_cast<Special>(read.variant);
    return special == Special::block_size || special == Special::grid_size ||
           special == Special::dynamic_shared_start || special == Special::frame_address;
  }

  // Parameters and constants at known places are operands of the instructions that use them.
  Step access(const Instruction& instruction) const {
    const Space space = instruction.space;
    if (space == Space::parameter || space == Space::frame ||
        (space == Space::constant && instruction.input(0) < 0))
      return {};
    return {.slots = instruction.request_bytes == 0 ? 0.0 : 1.0,
            .latency = model_.shared_latency,
            .is_read_only = has_any(instruction, {"nc", "const"}),
            .is_on_floats = has_any(instruction, {"f16", "f16x2", "bf16", "bf16x2", "f32", "f64"})};
  }

  Step collective(Collective kind) const {
    if (is_shuffle(kind) || kind == Collective::reduce || kind == Collective::transpose)
      return step_of(model_.shuffle, Limit::l1);
    if (kind == Collective::match_any) return step_of(model_.match, Limit::special);
    return kind == Collective::converge ? Step{} : integer();
  }

  // A few instructions are cheaper to predicate than to jump over.
  Step branch(u32 pc) const {
    constexpr u32 most_predicated = 12;
    const Instruction& instruction = code_[pc];
    const auto [near, far] = std::ranges::minmax(instruction.targets);
    const auto can_be_predicated = [&](const Instruction& each) {
      if (each.op == Op::compute)
        return computation(&each - code_.data()).slots <= most_predicated / 2.0;
      return each.op <= Op::atomic ||
             (each.op == Op::branch && std::ranges::min(each.targets) > u32(&each - code_.data()));
    };
    const bool is_short = near > pc && far - pc <= most_predicated + 1 &&
                          std::all_of(&code_[pc + 1], &code_[far], can_be_predicated);
    if (is_short) return {.joins_at = far};
    // The test at a loop's end and the jump back are one instruction.
    if (near <= pc)
      return {.slots = instruction.weight * 1.0,
              .latency = model_.loop_latency - 2 * model_.integer.latency};
    return {.slots = instruction.weight * 1.0, .latency = model_.integer.latency};
  }

  // The one instruction of its run of code that reads the result, if there is such.
  const Instruction* only_reader(u32 pc) const {
    constexpr u32 farthest = 64;
    const Slot result = code_[pc].operands[0];
    const Instruction* reader = nullptr;
    for (u32 next = pc + 1;
         next < std::min<std::size_t>(code_.size(), pc + farthest) && !starts_[next]; ++next) {
      const Instruction& each = code_[next];
      if (std::count(each.operands.begin() + each.outputs, each.operands.end(), result) != 0 &&
          std::exchange(reader, &each) != nullptr)
        return nullptr;
      if (writes(each, result)) break;
    }
    return reader;
  }

  // Machine instructions add three numbers, shift and add, multiply and add, or join three by
  // logic.
  bool is_fused(u32 pc) {
    const Instruction& first = code_[pc];
    if (absorbing_.contains(&first)) return false;
    const Instruction* second = only_reader(pc);
    if (second == nullptr || second->op != Op::compute) return false;
    const Names logic = {"and", "or", "xor", "not"};
    const bool is_sum = is_among(second->opcode, {"add.s32", "sub.s32", "add.s64"});
    const bool fuses =
        (is_sum && stem_of(first) == "shl" && first.input(1) < 0) ||
        (is_sum && is_among(first.opcode, {"add.s32", "sub.s32", "mul.lo.s32"})) ||
        (is_among(stem_of(first), logic) && is_among(stem_of(*second), logic)) ||
        (first.opcode == "mul.f32" && is_among(second->opcode, {"add.f32", "sub.f32"}));
    return fuses && absorbing_.insert(second).second;
  }

  bool changes_in_loop(u32 pc, Slot slot) const {
    for (u32 latch = pc; latch < code_.size(); ++latch) {
      const std::vector<u32>& targets = code_[latch].targets;
      if (targets.size() == 1 && targets[0] <= pc)
        return std::any_of(&code_[targets[0]], &code_[latch],
                           [&](const Instruction& each) { return writes(each, slot); });
    }
    return true;
  }

  Step computation(u32 pc) const {
    const Instruction& instruction = code_[pc];
    const std::string_view stem = stem_of(instruction);
    if (instruction.variant != 0) return product(instruction);
    if (stem == "cvt") return conversion(instruction);
    if (has_any(instruction, {"pred"})) return {};  // It is part of a comparison.
    const bool is_long = has_any(instruction, {"s64", "u64", "b64"});
    if (stem == "selp") return integer(is_long || has_any(instruction, {"f64"}) ? 2 : 1);
    if (has_any(instruction, {"f16", "f16x2", "bf16", "bf16x2", "f32", "f64"}))
      return floating(instruction);
    if (is_among(stem, {"popc", "clz", "brev", "bfind"}))
      return step_of(model_.count_bits, Limit::special, is_long ? 2 : 1);
    if (is_among(stem, {"div", "rem"})) {
      if (instruction.input(1) < 0)
        return step_of(model_.multiply_wide, Limit::multiply, is_long ? 4 : 1, 3);
      return step_of(is_long                                     ? model_.divide_long
                     : changes_in_loop(pc, instruction.input(1)) ? model_.divide_integer
                                                                 : model_.divide_again,
                     Limit::division);
    }
    if (is_among(stem, {"mul", "mad", "madc", "dp4a", "dp2a", "mul24", "mad24"})) {
      if (!is_long && !has_any(instruction, {"wide", "hi"}))
        return step_of(model_.multiply, Limit::multiply);
      return step_of(model_.multiply_wide, Limit::multiply,
                     !is_long                       ? 1
                     : has_any(instruction, {"hi"}) ? 4
                                                    : 2,
                     is_long ? 1 : 0);
    }
    if (instruction.opcode == "add.s64" && adds_wide_product(pc)) return {};
    Step step = integer(is_long || is_among(stem, {"bfe", "bfi"}) ? 2 : 1);
    // The multiplier can do one sum or shift as well, and ptxas gives it to the unit with less to
    // do.
    if (is_among(stem, {"add", "sub", "shl"})) step.cycles -= model_.integer.cycles;
    return step;
  }

  // base + index * size is one instruction.
  bool adds_wide_product(u32 pc) const {
    return std::ranges::any_of(std::array{0, 1}, [&](int side) {
      for (u32 at = pc; at > 0 && !starts_[at];) {
        if (writes(code_[--at], code_[pc].input(side)))
          return code_[at].opcode.starts_with("mul.wide") && only_reader(at) == &code_[pc];
      }
      return false;
    });
  }

  Step floating(const Instruction& instruction) const {
    const std::string_view stem = stem_of(instruction);
    const bool is_double = has_any(instruction, {"f64"});
    if (is_among(stem, {"neg", "abs"})) return {};  // Any operand can have these.
    if (has_any(instruction, {"approx", "full"})) {
      // It takes a test and two products to scale subnormal numbers.
      const bool scales = !has_any(instruction, {"ftz"}) && !is_among(stem, {"sin", "cos", "tanh"});
      if (is_double && scales) return step_of(model_.root_fp64, Limit::fp64);
      return step_of(model_.special, Limit::special, 1,
                     (scales ? 3 : 0) + (is_among(stem, {"div", "sin", "cos"}) ? 1 : 0));
    }
    if (is_among(stem, {"div", "rcp", "sqrt"})) {
      Step step = is_double
                      ? step_of(stem == "sqrt" ? model_.root_fp64 : model_.divide_fp64, Limit::fp64)
                      : step_of(stem == "sqrt"  ? model_.root_fp32
                                : stem == "rcp" ? model_.reciprocal_fp32
                                                : model_.divide_fp32,
                                Limit::division);
      step.has_branch = true;
      return step;
    }
    const bool is_arithmetic = is_among(stem, {"add", "sub", "mul", "fma", "mad"});
    if (!is_arithmetic && !is_double) return integer();
    Step step =
        is_double ? step_of(model_.fp64, Limit::fp64)
                  : step_of(has_any(instruction, {"f32"}) ? model_.fp32 : model_.fp16, Limit::fp32);
    if (is_arithmetic)
      step.flops =
          (instruction.inputs() == 3 ? 2 : 1) * (has_any(instruction, {"f16x2", "bf16x2"}) ? 2 : 1);
    return step;
  }

  Step conversion(const Instruction& instruction) const {
    const std::string_view from = Opcode(instruction.opcode).last();
    const bool rounds_to_whole = has_any(instruction, {"rni", "rzi", "rmi", "rpi"});
    if (has_any(instruction, {"f64"})) return step_of(model_.convert_fp64, Limit::special);
    if (rounds_to_whole) return step_of(model_.to_integer, Limit::special);
    if (from == "f16" || from == "bf16") return step_of(model_.fp16, Limit::fp32);
    if (has_any(instruction, {"f16", "f16x2", "bf16", "bf16x2"}))
      return step_of(model_.to_half, Limit::integer);
    if (from == "f32") return step_of(model_.fp32, Limit::fp32);
    if (!has_any(instruction, {"f32"})) return from.starts_with('s') ? integer() : Step{};
    return from.ends_with("32") ? step_of(model_.to_float, Limit::integer)
                                : step_of(model_.to_integer, Limit::special);
  }

  // Beside halves.
  static double width_of_factors(const Instruction& product) {
    if (has_any(product, {"tf32"})) return 2;
    return has_any(product, {"s8", "u8", "e4m3", "e5m2", "s4", "u4"}) ? 0.5 : 1;
  }

  static std::array<int, 3> shape_of(const Instruction& product) {
    const auto is_shape = [](std::string_view suffix) {
      return suffix.size() > 1 && suffix[0] == 'm' && std::isdigit(suffix[1]) != 0;
    };
    const std::string text(Opcode(product.opcode).take_if(is_shape));
    std::array<int, 3> shape{};
    char* next = const_cast<char*>(text.c_str());
    for (int& side : shape) side = static_cast<int>(std::strtol(next + 1, &next, 10));
    return shape;
  }

  Step product(const Instruction& instruction) const {
    const auto [m, n, k] = shape_of(instruction);
    const double width = width_of_factors(instruction);
    const double each = !has_any(instruction, {"f64"}) ? model_.product_cycles * width
                        : m == 8                       ? model_.fp64_product_cycles
                                                       : model_.fp64_wide_product_cycles;
    return {std::max(m * n / 128.0, 1.0), Limit::tensor_cores,         each * m * n * k,
            model_.product_latency,       2.0 * m * n * k / warp_size, width};
  }

  Step group_product(const Instruction& instruction) const {
    const auto [m, n, k] = shape_of(instruction);
    const double products = m / Model::schedulers * n * k;
    return {.slots = 1,
            .unit = Limit::tensor_cores,
            .cycles = model_.group_product_cycles * width_of_factors(instruction) * products,
            .flops = 2 * products / warp_size,
            .factor_width = width_of_factors(instruction)};
  }

  const std::vector<Instruction>& code_;
  const Model& model_;
  std::vector<bool> starts_;
  std::set<const Instruction*> absorbing_;  // Those that have had another fused into them.
};

}  // namespace

std::vector<Step> steps_of(const Function& function, const Model& model) {
  Pricing pricing(function, model);
  std::vector<Step> steps(function.code.size());
  for (u32 pc = 0; pc < steps.size(); ++pc) steps[pc] = pricing.price(pc);
  for (u32 latch = 0; latch < steps.size(); ++latch) {
    if (!will_be_unrolled(function, steps, latch)) continue;
    for (u32 pc = function.code[latch].targets[0]; pc <= latch; ++pc) {
      const Instruction& each = function.code[pc];
      steps[pc].is_unrolled = each.op == Op::branch && steps[pc].joins_at == 0;
      if (!steps[pc].is_unrolled && !counts(each) && pc + 2 != latch) continue;
      steps[pc].slots /= unrolling;
      steps[pc].cycles /= unrolling;
    }
  }
  return steps;
}

}  // namespace warpcamp::sim
