#include <cstring>
#include <utility>

#include "machine/access.hpp"
#include "machine/claims.hpp"
#include "machine/instructions.hpp"
#include "machine/words.hpp"
#include "memory/windows.hpp"

namespace warpcamp::sim {
namespace {

// Half of the blocks stop for a while after the first flag that they set, so that others see it. A
// look-back would otherwise only ever find a tile's last status.
void pause_after_publishing(const Context& context) {
  constexpr u32 rounds = 24;
  const Space space = context.instruction->space;
  if (space != Space::global && space != Space::generic) return;
  Cluster& cluster = *context.block.cluster;
  if (!std::exchange(cluster.has_published, true)) cluster.pauses = context.grid.draw(2) * rounds;
}

constexpr std::size_t longest_vector = 4;

// These two take the span by value, so that the compiler knows that their stores leave it alone.
template <class Word>
void gather(Lanes& value, const Span span, const Lanes& addresses, std::size_t skip) {
  const std::uintptr_t shift = reinterpret_cast<std::uintptr_t>(span.bytes) + skip - span.base;
  const auto read = [](std::uintptr_t place) {
    return read_word<Word>(reinterpret_cast<const u8*>(place));
  };
  if (span.lane_stride == 0) {
    fill_lanes(value, span.lanes, [&](int lane) { return read(addresses[lane] + shift); });
  } else {
    fill_lanes(value, span.lanes,
               [&](int lane) { return read(addresses[lane] + shift + lane * span.lane_stride); });
  }
}

// Returns the lanes that changed what was there.
template <class Word>
Mask scatter(const Lanes& value, const Span span, const Lanes& addresses, std::size_t skip) {
  Mask changed = 0;
  for (const int lane : LanesOf{span.lanes}) {
    u8* place = span.bytes + span.offset(addresses, lane) + skip;
    const auto word = static_cast<Word>(value[lane]);
    changed |= Mask{read_word<Word>(place) != word} << lane;
    write_word<Word>(place, word);
  }
  return changed;
}

template <class Word>
void update_span(const Context& context, const Span& span, const Lanes& addresses) {
  const Instruction& instruction = *context.instruction;
  const bool is_shared = window_of(span.base) == shared_window;
  const Combiner combine = is_shared ? instruction.shared_combiner : instruction.combiner;
  Claims* claims = span.region == nullptr || is_shared ? nullptr : context.grid.claims;
  if (claims != nullptr && !instruction.only_accumulates) throw NeedsOrder{};
  // The order is not specified. Any odd stride comes to every lane once.
  const u32 stride = context.grid.draw(warp_size) | 1;
  for (u32 left = span.lanes, lane = context.grid.draw(warp_size); left != 0;
       lane = (lane + stride) % warp_size) {
    if (!has_lane(left, lane)) continue;
    left &= ~lane_bit(lane);
    if (claims != nullptr) {
      claims->postpone(*span.region, span.offset(addresses, lane), sizeof(Word), combine,
                       context.input(1)[lane]);
      ++context.grid.progress;
      continue;
    }
    u8* place = span.bytes + span.offset(addresses, lane);
    const Word old = read_word<Word>(place);
    const Word updated = combine(old, context.input(1)[lane], context.input(2)[lane]);
    write_word<Word>(place, updated);
    context.output(0)[lane] = old;
    if (updated != old) note_change(context, span.region);
  }
}

}  // namespace

void load_values(const Context& context, const Lanes& addresses, int bytes,
                 std::span<Lanes* const> values, int first_register) {
  const int count = static_cast<int>(values.size());
  require_alignment(context, addresses, bytes * count);
  for (Mask remaining = context.mask; remaining != 0;) {
    const Span span = next_span(context, addresses, remaining, bytes * count, false);
    context.notify(&Observer::on_access, Access{span, addresses, Use::load, bytes, count, 0,
                                                Quads::scattered, first_register});
    for (int i = 0; i < count; ++i) {
      with_word(bytes,
                [&]<class Word>(Word) { gather<Word>(*values[i], span, addresses, i * bytes); });
    }
  }
}

void store_values(const Context& context, const Lanes& addresses, int bytes,
                  std::span<const Lanes* const> values, int first_register) {
  const int count = static_cast<int>(values.size());
  require_alignment(context, addresses, bytes * count);
  for (Mask remaining = context.mask; remaining != 0;) {
    const Span span = next_span(context, addresses, remaining, bytes * count, true);
    Mask changed = 0;
    for (int i = 0; i < count; ++i) {
      with_word(bytes, [&]<class Word>(Word) {
        changed |= scatter<Word>(*values[i], span, addresses, i * bytes);
      });
    }
    if (changed != 0) note_change(context, span.region);
    const Access access{span,  addresses, Use::store,       bytes,
                        count, ~changed,  Quads::scattered, first_register};
    context.notify(&Observer::on_access, access);
  }
}

void run_load(const Context& context) {
  const Instruction& instruction = *context.instruction;
  const Lanes addresses = generic_addresses(context);
  std::array<Lanes*, longest_vector> values{};
  for (int i = 0; i < instruction.outputs; ++i) values[i] = &context.output(i);
  load_values(context, addresses, instruction.bytes, {values.data(), instruction.outputs});

  const int unused_bits = 64 - 8 * instruction.bytes;
  for (int i = 0; i < instruction.outputs && instruction.is_signed; ++i) {
    fill_lanes(*values[i], context.mask, [&](int lane) {
      return static_cast<s64>((*values[i])[lane] << unused_bits) >> unused_bits;
    });
  }
  if (instruction.is_strong || instruction.is_volatile) note_strong_read(context, addresses);
  note_request(context, addresses, Use::load);
}

void run_store(const Context& context) {
  if (store_by_shortcut(context)) return;
  const Instruction& instruction = *context.instruction;
  const std::size_t count = instruction.inputs() - 1;
  std::array<const Lanes*, longest_vector> values{};
  for (std::size_t i = 0; i < count; ++i) values[i] = &context.input(1 + i);
  const Lanes addresses = generic_addresses(context);
  store_values(context, addresses, instruction.bytes, {values.data(), count});
  if (instruction.is_strong) {
    context.notify(&Observer::on_strong_write, addresses);
    pause_after_publishing(context);
  }
  note_request(context, addresses, Use::store);
}

void run_atomic(const Context& context) {
  const int bytes = context.instruction->bytes;
  const Lanes addresses = generic_addresses(context);
  require_alignment(context, addresses, bytes);
  for (Mask remaining = context.mask; remaining != 0;) {
    const Span span = next_span(context, addresses, remaining, bytes, true);
    context.notify(&Observer::on_access, Access{span, addresses, Use::atomic, bytes});
    with_word(bytes, [&]<class Word>(Word) { update_span<Word>(context, span, addresses); });
  }
  context.notify(&Observer::on_strong_write, addresses);
  if (context.instruction->opcode.find(".exch") != std::string_view::npos)
    pause_after_publishing(context);
  note_strong_read(context, addresses);
  note_request(context, addresses, Use::atomic);
}

}  // namespace warpcamp::sim
