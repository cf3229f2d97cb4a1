// Follows undefined data through registers and memory. Loading and copying it is harmless, and
// correct libraries do both; it becomes a finding when it decides something or reaches a result.
// A value counts as undefined only if all its bytes are, so the padding of a structure never is.
//
// Until a warp holds undefined data all its taints are clear, so only then is it stepped.
#include <cstring>
#include <utility>

#include "machine/faults.hpp"
#include "observers/undefined/memory_states.hpp"
#include "observers/undefined/taint.hpp"

namespace warpcamp::sim {
namespace {

// Nearly every load is of defined data, and this shows it at little cost.
inline bool are_first_bytes_defined(const Access& access, const u8* states) {
  const Span& span = access.span;
  u64 differences = 0;
  if (access.pattern == Quads::same_word) {
#pragma GCC unroll 8
    for (int lane = 0; lane < warp_size; lane += 4)
      differences |= states[access.addresses[lane] - span.base] ^ defined;
  } else if (access.pattern == Quads::consecutive_words) {
#pragma GCC unroll 8
    for (int lane = 0; lane < warp_size; lane += 4) {
      std::array<u64, 2> quad;
      std::memcpy(&quad, states + (access.addresses[lane] - span.base), sizeof quad);
      for (const u64 half : quad) differences |= half ^ (defined * 0x0101010101010101);
    }
  } else {
    for (const int lane : LanesOf{span.lanes})
      differences |= states[span.offset(access.addresses, lane)] ^ defined;
  }
  return differences == 0;
}

// By value, and with a constant size, so that each lane takes one store.
template <int Bytes>
void define(const Span span, Mask lanes, const Lanes& addresses, u8* states) {
  for (const int lane : LanesOf{lanes})
    std::memset(states + span.offset(addresses, lane), defined, Bytes);
}

void store_states(const Access& access, u8* states, const Taint& taint) {
  const Span& span = access.span;
  if ((taint.lanes & span.lanes) == 0) {
    if (access.pattern == Quads::consecutive_words)
      return define<16>(span, 0x11111111, access.addresses, states);
    if (access.bytes == 4) return define<4>(span, span.lanes, access.addresses, states);
    if (access.bytes == 8) return define<8>(span, span.lanes, access.addresses, states);
  }
  for (const int lane : LanesOf{span.lanes}) {
    const int state =
        has_lane(taint.lanes, lane) ? 2 * taint.origin + has_lane(taint.computed, lane) : defined;
    std::memset(states + span.offset(access.addresses, lane), state, access.bytes);
  }
}

// Copying a whole undefined element into one of the caller's own arrays is no accident of padding.
bool spoils_named_array(const Region& target, int bytes, const Origin& origin) {
  return target.element_bytes != 0 && static_cast<u64>(bytes) >= target.element_bytes &&
         !origin.in_library && !target.holds(origin.address, 1);
}

class UndefinedData final : public MemoryStates {
 public:
  using MemoryStates::MemoryStates;

  std::unique_ptr<Observer> make_helper(const Grid& grid) override {
    return std::make_unique<UndefinedData>(grid.platform, this);
  }

  void on_enter(const Context& context, const Frame& frame) override {
    MemoryStates::on_enter(context, frame);
    const Function& function = *frame.function;
    Registers& registers = registers_[frame];
    if (std::exchange(registers.function, &function) != &function) {
      Program& program = *context.grid.launch.kernel->program;
      registers.data_flow = &data_flows_.try_emplace(&function, function, program).first->second;
    }
    if (frame.caller == nullptr) warps_[context.warp] = {};
    if (frame.lanes == context.mask) registers.taints.assign(function.registers, {});
    for (const auto& [slot, first_use] : registers.data_flow->unset_registers) {
      const u8 origin = origins.number_of({Origin::Cause::variable, first_use});
      registers.taints[slot].overwrite(context.mask, {all_lanes, 0, origin});
      step(context);
    }
  }

  void on_barrier_full(const Context& context, int number) override {
    const Barrier& barrier = context.block.barriers[number];
    if (barrier.expected_warps != 0 || barrier.threads == volume(context.grid.launch.block)) return;
    for (const Warp& warp : context.block.warps) warps_[warp].shunned_barrier = barrier.site;
  }

  void on_instruction(const Context& context, Mask unguarded) override {
    // A race that is about to be reported explains whatever is undefined.
    if (!warps_[context.warp].is_stepped || has_raced(context)) return;
    const Instruction& instruction = *context.instruction;
    Registers& registers = registers_[*context.frame];
    const Operands operands{context, registers.taints.data()};
    if (instruction.op >= Op::load) {
      if (instruction.guard != no_slot && instruction.guard >= 0) {
        require_defined(context, registers.taints[instruction.guard], unguarded, "branches on");
      }
      if (instruction.op <= Op::atomic) {
        require_defined(context, operands.input(0), context.mask, "indexes with");
      } else if (instruction.op == Op::collective && instruction.inputs() > 1) {
        warps_[context.warp].exchanged.overwrite(context.mask, operands.input(1));
      }
    }
    const Flow flow = registers.data_flow->flows[&instruction - registers.function->code.data()];
    if (flow == Flow::later) return;
    if (flow == Flow::multiplies) return flow_through_product(operands);
    const Taint result = flow_through(operands, flow);
    for (int i = 0; i < instruction.outputs; ++i)
      operands.output(i).overwrite(context.mask, result);
  }

  void on_access(const Context& context, const Access& access) override {
    u8* states = states_of(access.span);
    const bool is_harmless = access.use == Use::load && access.values == 1 &&
                             (states == nullptr || are_first_bytes_defined(access, states));
    if (!is_harmless && !has_raced(context)) follow(context, access, states);
  }

  // Until they are waited for, the sums count as undefined.
  void on_group_product(const Context& context, const Factor& a, const Factor& b) override {
    step(context);
    constexpr u32 turns = 4;  // More groups in flight would only seem to end later.
    const u8 pending =
        origins.number_of({.cause = Origin::Cause::pending_product,
                           .site = context.site(),
                           .turn = static_cast<u8>(context.warp.committed_products % turns)});
    warps_[context.warp].products[pending] = context.warp.committed_products;
    const auto spoilt = [&](const Factor& factor) {
      SpoiltLines lines;
      for (const auto [offset, first_line, count] : factor.chunks) {
        const u8* states = byte_states(*factor.region) + offset;
        const u8* found =
            std::find_if(states, states + 16, [](u8 state) { return state != defined; });
        if (found == states + 16) continue;
        lines.origin = *found != never_written
                           ? *found / 2
                           : origins.number_of({Origin::Cause::memory, context.site(), false,
                                                factor.region->base + offset});
        for (int i = 0; i < count; ++i)
          lines.lines[first_line + i] =
              count == 1 || states[2 * i] != defined || lines.lines[first_line + i];
      }
      return lines;
    };
    const auto is_pending = [&](u8 origin) {
      return origins[origin].cause == Origin::Cause::pending_product;
    };
    flow_through_group_product(operands_of(context), spoilt(a), spoilt(b), pending, is_pending);
  }

  void on_products_done(const Context& context, u32 groups) override {
    std::erase_if(warps_[context.warp].products, [&](const auto& product) {
      const auto [origin, group] = product;
      for (const Frame* frame = context.frame; frame != nullptr && group < groups;
           frame = frame->caller) {
        for (Taint& taint : registers_[*frame].taints)
          taint.lanes &= taint.origin == origin ? taint.computed : all_lanes;
        std::ranges::replace(states_of(*frame), u8(2 * origin), defined);
      }
      return group < groups;
    });
  }

  void on_exchange(const Context& context, Mask present) override {
    const auto kind = static_cast<Collective>(context.instruction->variant);
    const Taint& given = warps_[context.warp].exchanged;
    Taint result;
    if (is_shuffle(kind)) {
      result = shuffle(context, given, present);
    } else if (kind ==
               Collective::reduce) {  // A vote's bits from idle lanes are commonly masked off.
      const Mask members = context.warp.exchange.members[std::bit_width(context.mask) - 1];
      if ((given.lanes & members & present) != 0) result = {all_lanes, all_lanes, given.origin};
    }
    if (!warps_[context.warp].is_stepped) return;
    operands_of(context).output(0).overwrite(context.mask, result);
    operands_of(context).output(1).overwrite(context.mask, {});
  }

 private:
  struct Registers {
    const Function* function = nullptr;
    const DataFlow* data_flow = nullptr;
    std::vector<Taint> taints;
  };

  struct WarpState {
    bool is_stepped = false;
    std::map<u8, u32> products;  // The latest group of each wgmma in flight, by its origin.
    u8 poison = 0;               // The origin of undefined data that has been allowed to steer it.
    Taint exchanged;             // That of Exchange::values.
    Site shunned_barrier = unknown_site;  // Threads of its block have ended without reaching it.
  };

  static bool has_raced(const Context& context) {
    return context.grid.deferred && context.grid.deferred->kind == FindingKind::race;
  }

  void step(const Context& context) {
    if (!std::exchange(warps_[context.warp].is_stepped, true)) ++context.warp.steppers;
  }

  Operands operands_of(const Context& context) {
    return {context, registers_[*context.frame].taints.data()};
  }

  // The other lanes go on, because the write that was missing may still come, and then the finding
  // is a race.
  [[noreturn]] void freeze(const Context& context, Mask lanes, u8 number, const char* use) {
    if (!context.grid.deferred) context.grid.deferred = explain(context, lanes, number, use);
    throw Freeze{};
  }

  // A warm-up may run on memory that was never written, if nobody fetches what comes of it.
  void object(const Context& context, Mask lanes, u8 number, const char* use) {
    Grid& grid = context.grid;
    if (grid.reporter.policy != Policy::go_on || !origins[number].is_global_memory())
      freeze(context, lanes, number, use);
    require_serial(grid);
    if (!std::exchange(excused_[number], true)) {
      Diagnostic warning = explain(context, lanes, number, use);
      warning.advice += " The program goes on, unless it fetches a result of that.";
      grid.reporter.warn(warning);
    }
  }

  Diagnostic explain(const Context& context, Mask lanes, u8 number, const char* use) {
    const Grid& grid = context.grid;
    const Origin& origin = origins[number];
    const std::string subject = describe_thread(context, first_lane(lanes));
    Diagnostic finding =
        origin.explain(describe_address(context, origin.address),
                       format_text("In {}, {} {}", grid.work.name, subject, use), grid.reporter);
    const Site barrier = warps_[context.warp].shunned_barrier;
    if (barrier != unknown_site && origin.cause == Origin::Cause::memory &&
        window_of(origin.address) == shared_window) {
      finding.advice = format_text(
          "Some threads of this block returned before the barrier on line {}. Was it theirs to "
          "write? Threads past the edge still have to fill their part of a tile.",
          grid.line_of(barrier).line);
    }
    // The line that read it comes first: that is where the mistake shows.
    const Site read_at = origin.site != unknown_site ? origin.site : context.site();
    finding.where = grid.line_of(read_at);
    if (read_at != context.site()) finding.other = grid.line_of(context.site());
    finding.culprits.assign(2, culprit_of(context, first_lane(lanes)));
    finding.address = origin.address;
    finding.traced_steps = grid.platform.traced_steps;
    return finding;
  }

  // Libraries compute with idle lanes' garbage and then discard it, even through the user's
  // functors.
  void require_defined(const Context& context, const Taint& taint, Mask lanes, const char* use) {
    if ((taint.lanes & lanes) == 0 || context.instruction->in_library) return;
    if (origins[taint.origin].in_library) return;
    object(context, taint.lanes & lanes, taint.origin, use);
    warps_[context.warp].poison = taint.origin;
  }

  [[gnu::noinline]] void follow(const Context& context, const Access& access, u8* states) {
    const Op op = context.instruction->op;
    if (op == Op::atomic) return update(context, access, states);
    if (op == Op::load_matrix) return load_rows(context, access, states);
    if (op == Op::store_matrix) return store_rows(context, access, states);
    const bool stores_taints = op != Op::call && warps_[context.warp].is_stepped;
    const int first = access.first_register;
    for (int i = 0; i < access.values; ++i) {
      if (access.use == Use::store) {
        const int input = op == Op::store ? 1 + i : op == Op::store_surface ? 4 + i : 2 + first;
        store(context, access, states, i,
              stores_taints ? operands_of(context).input(input) : Taint{});
      } else if (op != Op::copy_async && states != nullptr) {
        const Taint taint = load(context, access, states, i);
        if (taint.lanes != 0) operands_of(context).output(first + i).overwrite(taint.lanes, taint);
      }
    }
  }

  // Lane 8 * m + r has read row r of matrix m, as eight elements that go to other lanes.
  void load_rows(const Context& context, const Access& rows, const u8* states) {
    if (states == nullptr) return;
    const Access elements{rows.span, rows.addresses, Use::load, 2, 8};
    const bool transposes = context.instruction->variant != 0;
    for (int column = 0; column < elements.values; ++column) {
      const Taint taint = load(context, elements, states, column);
      for (const int lane : LanesOf{taint.lanes}) {
        const Mask taker = lane_bit(holder_of(lane % 8, column, transposes).first);
        operands_of(context).output(lane / 8).overwrite(
            taker, {taker, has_lane(taint.computed, lane) ? taker : 0, taint.origin});
      }
    }
  }

  void store_rows(const Context& context, const Access& rows, u8* states) {
    const Access elements{rows.span, rows.addresses, Use::store, 2, 8};
    for (int column = 0; column < elements.values; ++column) {
      Taint taint;
      for (const int lane : LanesOf{warps_[context.warp].is_stepped ? rows.span.lanes : 0}) {
        const int holder = holder_of(lane % 8, column, context.instruction->variant != 0).first;
        const Taint given = operands_of(context).input(1 + lane / 8);
        taint.overwrite(lane_bit(lane), {given.lanes >> holder << lane,
                                         given.computed >> holder << lane, given.origin});
      }
      store(context, elements, states, column, taint);
    }
  }

  Taint load(const Context& context, const Access& access, const u8* all_states, int index) {
    const Instruction& instruction = *context.instruction;
    const int skip = index * access.bytes;
    Taint taint;
    if (are_first_bytes_defined(access, all_states + skip)) return taint;
    for (const int lane : LanesOf{access.span.lanes}) {
      const u8* states = all_states + skip + access.span.offset(access.addresses, lane);
      if (states[0] == defined || std::memchr(states, defined, access.bytes) != nullptr) continue;
      if (taint.lanes == 0) {
        const u64 address =
            instruction.space == Space::frame ? local_window : access.addresses[lane] + skip;
        const Origin origin{Origin::Cause::memory, context.site(), instruction.in_library, address};
        taint.origin = states[0] == never_written ? origins.number_of(origin) : states[0] / 2;
        step(context);
      }
      taint.lanes |= lane_bit(lane);
      if (is_computed(states[0])) taint.computed |= lane_bit(lane);
    }
    return taint;
  }

  void store(const Context& context, const Access& access, u8* states, int index, Taint taint) {
    const Span& span = access.span;
    const bool is_global = span.region != nullptr && window_of(span.base) == 0;
    if (const u8 poison = warps_[context.warp].poison; poison != 0 && is_global)
      taint = {all_lanes, all_lanes, poison};
    const Mask undefined = taint.lanes & span.lanes;
    if (undefined != 0 && span.region != nullptr &&
        origins[taint.origin].cause == Origin::Cause::pending_product)
      freeze(context, undefined, taint.origin, "stores");
    if (undefined != 0 && is_global) {
      require_serial(context.grid);
      states = restored_states(*span.region);
    }
    if (undefined != 0 && is_global && !context.instruction->in_library) {
      if (const Mask computed = taint.computed & undefined; computed != 0) {
        // Without states, nothing would notice the host's use of it.
        states == nullptr ? freeze(context, computed, taint.origin, "computes with")
                          : object(context, computed, taint.origin, "computes with");
      }
      if (spoils_named_array(*span.region, access.bytes, origins[taint.origin])) {
        freeze(context, undefined, taint.origin, "stores");
      }
    }
    if (states != nullptr) store_states(access, states + index * access.bytes, taint);
  }

  void update(const Context& context, const Access& access, u8* states) {
    const Operands operands = operands_of(context);
    const Taint operand = operands.input(1);
    const Taint old = states == nullptr ? Taint{} : load(context, access, states, 0);
    if (const bool exchanges = context.instruction->variant != 0; exchanges) {
      store(context, access, states, 0, operand);
    } else if (const Taint& cause = old.lanes != 0 ? old : operand;
               (cause.lanes & access.span.lanes) != 0) {
      const Mask lanes = cause.lanes & access.span.lanes;
      object(context, lanes, cause.origin,
             old.lanes != 0 ? "applies an atomic to" : "gives an atomic");
      Span spoilt = access.span;
      spoilt.lanes = lanes;
      store(context, {spoilt, access.addresses, Use::store, access.bytes}, states, 0,
            {lanes, lanes, cause.origin});
    } else if (warps_[context.warp].poison != 0) {
      store(context, access, states, 0, {});
    }
    operands.output(0).overwrite(access.span.lanes, old);
  }

  Taint shuffle(const Context& context, const Taint& given, Mask present) {
    Taint taint{.origin = given.origin};
    if (present == all_lanes && given.lanes == 0) return taint;
    Mask unanswered = 0;
    for (const int lane : LanesOf{context.mask}) {
      const int source = context.warp.exchange.sources[lane];
      if (!has_lane(present, source)) {
        unanswered |= lane_bit(lane);
      } else if (has_lane(given.lanes, source)) {
        taint.lanes |= lane_bit(lane);
        if (has_lane(given.computed, source)) taint.computed |= lane_bit(lane);
      }
    }
    if (unanswered == 0) return taint;
    step(context);
    const Origin origin{Origin::Cause::absent_lane, context.site(),
                        context.instruction->in_library};
    return {taint.lanes | unanswered, taint.computed | unanswered, origins.number_of(origin)};
  }

  std::unordered_map<const Function*, DataFlow> data_flows_;
  Shadow<Registers> registers_;  // By frame.
  Shadow<WarpState> warps_;
  std::array<bool, 128> excused_{};  // By origin: it has been warned of.
};

}  // namespace

std::unique_ptr<Observer> observe_undefined_data(Platform& platform) {
  return std::make_unique<UndefinedData>(platform);
}

}  // namespace warpcamp::sim
