#include "runtime/transfer.hpp"

#include <cstring>

namespace warpcamp::sim {
namespace {

// The allocation that holds all of `rows`, or null if they are the host's pageable memory.
const Allocation* validate(const Rows& rows, const char* role, bool must_be_cudas) {
  const AddressSpace& memory = address_space();
  if (rows.pitch < rows.width) {
    fail(
        cudaErrorInvalidPitchValue,
        format_text("the {}'s pitch, {}, is less than the width, {}", role, rows.pitch, rows.width),
        "Both are in bytes.");
  }
  if (rows.start == 0) fail(cudaErrorInvalidValue, format_text("the {} is a null pointer", role));
  const Allocation* allocation = memory.find(rows.start);
  if (allocation == nullptr && memory.is_reserved(rows.start)) {
    fail(cudaErrorInvalidValue,
         format_text(
             "the {} {}", role,
             memory.find_freed(rows.start) ? "has been freed" : "lies outside every allocation"));
  }
  if (allocation == nullptr && must_be_cudas) {
    fail(cudaErrorInvalidValue,
         format_text("the {} should be device memory, but is the host's", role),
         "The destination comes first. Check that order, and the direction.");
  }
  if (allocation == nullptr) return nullptr;
  const std::uint64_t room = allocation->base + allocation->size - rows.start;
  if (rows.width > room || rows.count - 1 > (room - rows.width) / rows.pitch) {
    fail(cudaErrorInvalidValue,
         format_text("it covers {} bytes from {}, where only {} remain", rows.end() - rows.start,
                     describe(*allocation, rows.start), room),
         "Sizes are in bytes, and offsets added to a pointer are in elements.");
  }
  return allocation;
}

// Finds one side of a transfer at the time that it runs, and tells the observers.
Transfer begin_side(const WorkPointer& work, Transfer::Effect effect, Rows rows, bool is_pageable,
                    const Transfer* source = nullptr) {
  const Allocation* allocation = is_pageable ? nullptr : address_space().find(rows.start);
  if (allocation == nullptr && !is_pageable) {
    reporter().report(
        {FindingKind::out_of_bounds, work->name + " runs after its memory has been freed.",
         "Free memory only after the last work that uses it.", work->origin.user_line()});
  }
  if (allocation != nullptr) rows.start -= allocation->base;
  const Transfer side{work, effect, allocation, rows, source};
  announce(&Observer::on_transfer, side);
  return side;
}

std::uint8_t* bytes_of(const Transfer& side, std::uint64_t row) {
  const std::uint64_t place = side.rows.row(row);
  return side.allocation ? side.allocation->bytes + place : reinterpret_cast<std::uint8_t*>(place);
}

bool is_on_host(const Allocation* allocation) {
  return allocation == nullptr || allocation->is_host_memory();
}

int place_of(const Allocation* allocation) {
  if (allocation == nullptr) return Route::pageable;
  return allocation->is_host_memory() ? Route::pinned : allocation->device;
}

// Pageable memory is read before the call returns, so the program may change it at once.
std::shared_ptr<std::vector<std::uint8_t>> stage(Rows& source) {
  auto staged = std::make_shared<std::vector<std::uint8_t>>();
  staged->reserve(source.width * source.count);
  for (std::uint64_t row = 0; row < source.count; ++row) {
    const auto* start = reinterpret_cast<const std::uint8_t*>(source.row(row));
    staged->insert(staged->end(), start, start + source.width);
  }
  source = rows_at(staged->data(), source.width, source.width, source.count);
  return staged;
}

}  // namespace

void submit_copy(Rows target, Rows source, cudaMemcpyKind kind, Stream& stream, Form form) {
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault) {
    fail(cudaErrorInvalidMemcpyDirection,
         format_text("{} is not a direction", static_cast<int>(kind)));
  }
  if (target.width == 0 || target.count == 0) return;
  const bool within_devices = kind == cudaMemcpyDeviceToDevice;
  const Allocation* to =
      validate(target, "destination", within_devices || kind == cudaMemcpyHostToDevice);
  const Allocation* from =
      validate(source, "source", within_devices || kind == cudaMemcpyDeviceToHost);

  const bool involves_host =
      to == nullptr || from == nullptr || to->host_can_access() || from->host_can_access();
  const bool waits =
      !stream.capture &&
      (form == Form::synchronous ? involves_host
                                 : to == nullptr || (is_on_host(to) && is_on_host(from)));
  const auto staged = from == nullptr && !waits && !stream.capture ? stage(source) : nullptr;
  const auto run = [target, source, staged, to_pageable = to == nullptr,
                    from_pageable = from == nullptr](const WorkPointer& work) {
    const Transfer reading = begin_side(work, Transfer::Effect::reads, source, from_pageable);
    const Transfer writing =
        begin_side(work, Transfer::Effect::writes, target, to_pageable, &reading);
    for (std::uint64_t row = 0; row < target.count; ++row) {
      std::memmove(bytes_of(writing, row), bytes_of(reading, row), target.width);
    }
  };
  queue().submit(stream, {run,
                          {.kind = Work::Kind::copy,
                           .route = {place_of(from), place_of(to)},
                           .bytes = target.width * target.count,
                           .is_asynchronous = form == Form::asynchronous}});
  if (waits) queue().wait(stream.clock);
}

void submit_fill(Rows target, int value, Stream& stream, Form form) {
  if (target.width == 0 || target.count == 0) return;
  const bool waits =
      validate(target, "destination", true)->host_can_access() && form == Form::synchronous;
  const auto run = [target, value](const WorkPointer& work) {
    const Transfer side = begin_side(work, Transfer::Effect::writes, target, false);
    for (std::uint64_t row = 0; row < target.count; ++row) {
      std::memset(bytes_of(side, row), value, target.width);
    }
  };
  queue().submit(stream, {run});
  if (waits) queue().wait(stream.clock);
}

}  // namespace warpcamp::sim
