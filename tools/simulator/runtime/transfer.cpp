#include "runtime/transfer.hpp"

#include <cstring>

#include "checks/history.hpp"
#include "checks/undefined.hpp"
#include "memory/address_space.hpp"
#include "support/report.hpp"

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

// One side of a transfer, at the time that it runs.
class Side {
 public:
  Side(const Rows& rows, bool is_pageable, bool writes, const WorkPointer& work) : rows_(rows) {
    if (is_pageable) return;
    allocation_ = address_space().find(rows.start);
    if (allocation_ == nullptr) {
      report({"out-of-bounds", format_text("{} runs after its memory has been freed.", work->name),
              "Free memory only after the last work that uses it.", work->origin.user_line()});
    }
    rows_.start -= allocation_->base;
    if (reporting().options.checks) history().add_bulk_access(*allocation_, {work, rows_, writes});
  }

  std::uint8_t* bytes(std::uint64_t row) const {
    return allocation_ ? allocation_->bytes + rows_.row(row)
                       : reinterpret_cast<std::uint8_t*>(rows_.row(row));
  }

  std::uint8_t* states(std::uint64_t row) const {
    return allocation_ && allocation_->states ? allocation_->states.get() + rows_.row(row)
                                              : nullptr;
  }

  void require_defined(std::uint64_t row, const Work& work) const {
    if (allocation_) require_defined_result(*allocation_, rows_.row(row), rows_.width, work);
  }

 private:
  Rows rows_;
  Allocation* allocation_ = nullptr;
};

void copy_rows(const Side& to, const Side& from, const Rows& shape, const Work& work) {
  for (std::uint64_t row = 0; row < shape.count; ++row) {
    if (to.states(row) == nullptr) {
      from.require_defined(row, work);
    } else if (from.states(row) == nullptr) {
      std::memset(to.states(row), defined, shape.width);
    } else {
      std::memmove(to.states(row), from.states(row), shape.width);
    }
    std::memmove(to.bytes(row), from.bytes(row), shape.width);
  }
}

bool is_on_host(const Allocation* allocation) {
  return allocation == nullptr || allocation->is_host_memory();
}

int place_of(const Allocation* allocation) {
  if (allocation == nullptr) return Route::pageable;
  return allocation->is_host_memory() ? Route::pinned : allocation->device;
}

Task::Link link_between(const Allocation* to, const Allocation* from, Form form) {
  if (is_on_host(to) == is_on_host(from)) {
    return !is_on_host(to) && to->device != from->device ? Task::Link::peer : Task::Link::none;
  }
  if (to == nullptr || from == nullptr) return Task::Link::pageable;
  return form == Form::asynchronous ? Task::Link::pinned_async : Task::Link::pinned;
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
    const Side reading(source, from_pageable, false, work);
    copy_rows(Side(target, to_pageable, true, work), reading, target, *work);
  };
  queue().submit(stream, {.run = run,
                          .kind = Task::Kind::copy,
                          .link = link_between(to, from, form),
                          .route = {place_of(from), place_of(to)},
                          .bytes = target.width * target.count});
  if (waits) queue().wait(stream.clock);
}

void submit_fill(Rows target, int value, Stream& stream, Form form) {
  if (target.width == 0 || target.count == 0) return;
  const bool waits =
      validate(target, "destination", true)->host_can_access() && form == Form::synchronous;
  const auto run = [target, value](const WorkPointer& work) {
    const Side side(target, false, true, work);
    for (std::uint64_t row = 0; row < target.count; ++row) {
      std::memset(side.bytes(row), value, target.width);
      if (side.states(row) != nullptr) std::memset(side.states(row), defined, target.width);
    }
  };
  queue().submit(stream, {run});
  if (waits) queue().wait(stream.clock);
}

}  // namespace warpcamp::sim
