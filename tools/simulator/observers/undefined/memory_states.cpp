#include "observers/undefined/memory_states.hpp"

#include <cstring>

#include "machine/faults.hpp"

namespace warpcamp::sim {

void MemoryStates::on_allocate(const Region& region) {
  const bool is_shared = window_of(region.base) == shared_window;
  if (!is_shared) {
    const Allocation::Kind kind = static_cast<const Allocation&>(region).kind;
    if (kind != Allocation::Kind::device && kind != Allocation::Kind::heap) return;
  }
  regions_[region] = make_lazy_array<std::uint8_t>(region.size);
  if (!regions_[region]) throw std::bad_alloc();
  if (is_shared) reset_shared(region);
}

void MemoryStates::reset_shared(const Region& region) {
  const bool is_cleared = region.base == cleared_shared_address;
  std::memset(regions_[region].get(), is_cleared ? defined : never_written, region.size);
}

void MemoryStates::on_block_start(const Grid&, const Block& block) {
  for (const auto& region : block.shared) {
    if (region) reset_shared(*region);
  }
}

void MemoryStates::on_mark_uninitialized(const Allocation& allocation, const Rows& rows) {
  std::uint8_t* states = regions_[allocation].get();
  if (states != nullptr) std::memset(states + rows.start, never_written, rows.width);
}

std::uint8_t* MemoryStates::states_of(const Transfer* side, std::uint64_t row) {
  if (side == nullptr || side->allocation == nullptr) return nullptr;
  std::uint8_t* states = regions_[*side->allocation].get();
  return states == nullptr ? nullptr : states + side->rows.row(row);
}

void MemoryStates::on_transfer(const Transfer& transfer) {
  if (transfer.effect != Transfer::Effect::writes) return;
  for (std::uint64_t row = 0; row < transfer.rows.count; ++row) {
    const std::uint8_t* from = states_of(transfer.source, row);
    std::uint8_t* to = states_of(&transfer, row);
    if (to == nullptr) {
      if (from != nullptr) require_defined_result(*transfer.source, row);
    } else if (from == nullptr) {
      std::memset(to, defined, transfer.rows.width);
    } else {
      std::memmove(to, from, transfer.rows.width);
    }
  }
}

// A copy may hand the host undefined data, but nothing that was computed from it.
void MemoryStates::require_defined_result(const Transfer& source, std::uint64_t row) {
  const std::uint8_t* states = states_of(&source, row);
  const std::uint8_t* found = std::find_if(states, states + source.rows.width, is_computed);
  if (found == states + source.rows.width) return;
  const Origin& origin = origins[*found / 2];
  const Allocation* home = platform_.memory.find(origin.address);
  const std::uint64_t address = source.allocation->base + source.rows.row(row) + (found - states);
  const std::string use = format_text("{} fetches {}, which a kernel computed from",
                                      source.work->name, describe(*source.allocation, address));
  Diagnostic finding = origin.explain(home ? describe(*home) : "memory", use, platform_.reporter);
  finding.where = platform_.line_of(*source.work, origin.site);
  platform_.reporter.report(finding);
}

void MemoryStates::on_enter(const Context& context, const Frame& frame) {
  const std::size_t bytes = frame.function->frame_bytes;
  std::vector<std::uint8_t>& states = frames_[frame];
  states.resize(frame.bytes.size());
  for (const int lane : LanesOf{bytes == 0 ? 0 : context.mask}) {
    std::memset(&states[lane * bytes], never_written, bytes);
  }
}

void MemoryStates::on_parameter(const Context& context, const Parameter& parameter) {
  const auto& [from, source, to, target, bytes] = parameter;
  std::uint8_t* targets = frames_[to].data() + target;
  const std::uint8_t* sources = from == nullptr ? nullptr : frames_[*from].data() + source;
  for (const int lane : LanesOf{context.mask}) {
    std::uint8_t* states = targets + lane * to.function->frame_bytes;
    if (sources == nullptr) {
      std::memset(states, defined, bytes);
    } else {
      std::memcpy(states, sources + lane * from->function->frame_bytes, bytes);
    }
  }
}

void MemoryStates::on_copy_start(const Context& context, const AsyncCopy& copy,
                                 const Access& source) {
  if (const std::uint8_t* states = states_of(source.span)) {
    states += source.span.offset(source.addresses, copy.lane);
    if (std::count(states, states + source.bytes, defined) != source.bytes) {
      in_flight_[copy.number].assign(states, states + source.bytes);
    }
  }
  const Origin origin{Origin::Cause::pending_copy, context.site(), false,
                      copy.region->base + copy.offset};
  std::memset(&regions_[*copy.region][copy.offset], 2 * origins.number_of(origin) + 1, copy.bytes);
}

void MemoryStates::on_copy_land(const Context&, const AsyncCopy& copy) {
  std::uint8_t* states = &regions_[*copy.region][copy.offset];
  std::memset(states, defined, copy.bytes);
  if (const auto carried = in_flight_.extract(copy.number))
    std::ranges::copy(carried.mapped(), states);
}

void MemoryStates::on_mbarrier(const Context& context, const Access& access) {
  std::uint8_t* states = states_of(access.span);
  if (states == nullptr) return;
  const int lane = first_lane(access.span.lanes);
  states += access.span.offset(access.addresses, lane);
  const bool initialises = static_cast<Mbarrier>(context.instruction->variant) == Mbarrier::init;
  if (!initialises && *states != defined) fault_unset_mbarrier(context, lane);
  std::memset(states, defined, access.bytes);
}

}  // namespace warpcamp::sim
