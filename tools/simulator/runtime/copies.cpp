// Copies and memsets, of one row or of many.
#include "runtime/copies.hpp"

#include <cstring>

using namespace warpcamp::sim;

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
  if (rows.start == 0) reject(format_text("the {} is a null pointer", role));
  const Allocation* allocation = memory.find(rows.start);
  if (allocation == nullptr && memory.is_reserved(rows.start)) {
    reject(format_text(
        "the {} {}", role,
        memory.find_freed(rows.start) ? "has been freed" : "lies outside every allocation"));
  }
  if (allocation == nullptr && must_be_cudas) {
    reject(format_text("the {} should be device memory, but is the host's", role),
           "The destination comes first. Check that order, and the direction.");
  }
  if (allocation == nullptr) return nullptr;
  const u64 room = allocation->base + allocation->size - rows.start;
  if (rows.width > room || rows.count - 1 > (room - rows.width) / rows.pitch) {
    reject(format_text("it covers {} bytes from {}, where only {} remain", rows.end() - rows.start,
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

u8* bytes_of(const Transfer& side, u64 row) {
  const u64 place = side.rows.row(row);
  return side.allocation ? side.allocation->bytes + place : reinterpret_cast<u8*>(place);
}

bool is_on_host(const Allocation* allocation) {
  return allocation == nullptr || allocation->is_host_memory();
}

int place_of(const Allocation* allocation) {
  if (allocation == nullptr) return Route::pageable;
  return allocation->is_host_memory() ? Route::pinned : allocation->device;
}

// Pageable memory is read before the call returns, so the program may change it at once.
std::shared_ptr<std::vector<u8>> stage(Rows& source) {
  auto staged = std::make_shared<std::vector<u8>>();
  staged->reserve(source.width * source.count);
  for (u64 row = 0; row < source.count; ++row) {
    const auto* start = reinterpret_cast<const u8*>(source.row(row));
    staged->insert(staged->end(), start, start + source.width);
  }
  source = rows_at(staged->data(), source.width, source.width, source.count);
  return staged;
}

void watch_rows(Task& task, const Allocation* allocation, const Rows& rows, bool are_written) {
  // The host may watch for the data to arrive.
  task.may_signal_host |=
      are_written && allocation != nullptr && allocation->kind == Allocation::Kind::registered;
  if (rows.pitch != rows.width) return;
  if (const auto pages = pages_within(allocation, rows.start, rows.end(), are_written))
    task.host_pages.push_back(*pages);
}

// The other side may be anywhere, but the direction has to put the symbol on the device.
cudaMemcpyKind symbol_direction(cudaMemcpyKind kind, cudaMemcpyKind usual) {
  if (kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault) return kind;
  fail(cudaErrorInvalidMemcpyDirection, "its direction puts the symbol on the host");
}

Rows part_of_symbol(const void* symbol, std::size_t bytes, std::size_t offset) {
  const Allocation& variable = find_symbol(symbol);
  if (!variable.holds(variable.base + offset, bytes)) {
    reject(format_text("it covers {} bytes from byte {} of {}, which has {}", bytes, offset,
                       variable.name, variable.size));
  }
  return {variable.base + offset, bytes};
}

}  // namespace

void warpcamp::sim::submit_copy(Rows target, Rows source, cudaMemcpyKind kind, AsyncStream handle) {
  Stream& stream = queue().stream(handle.value_or(nullptr));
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

  const bool host_has_target = to == nullptr || to->host_can_access();
  const bool host_has_source = from == nullptr || from->host_can_access();
  if (!runtime().runs_kernels && !host_has_target) return;
  if (!runtime().runs_kernels && !host_has_source) stop_for_lack_of_results();
  const bool involves_host = host_has_target || host_has_source;
  const bool lands_on_host = to == nullptr || (is_on_host(to) && is_on_host(from));
  const bool waits = !stream.capture && (handle ? lands_on_host : involves_host);
  const auto staged = from == nullptr && !waits && !stream.capture ? stage(source) : nullptr;
  const auto run = [target, source, staged, to_pageable = to == nullptr,
                    from_pageable = from == nullptr](const WorkPointer& work) {
    const Transfer reading = begin_side(work, Transfer::Effect::reads, source, from_pageable);
    const Transfer writing =
        begin_side(work, Transfer::Effect::writes, target, to_pageable, &reading);
    for (u64 row = 0; row < target.count; ++row) {
      std::memmove(bytes_of(writing, row), bytes_of(reading, row), target.width);
    }
  };
  Work copy{.kind = Work::Kind::copy, .route = {place_of(from), place_of(to)}};
  copy.bytes = target.width * target.count;
  copy.is_asynchronous = handle.has_value();
  Task task{.run = run, .work = std::move(copy), .type = cudaGraphNodeTypeMemcpy};
  if (!waits) {
    watch_rows(task, from, source, false);
    watch_rows(task, to, target, true);
  }
  // The host goes on once pageable data is on its way. Only the stream knows when it has arrived.
  const bool returns_early =
      from == nullptr && !lands_on_host && !to->host_can_access() && to->device == stream.device;
  if (waits && returns_early) {
    queue().begin_work(stream);
    queue().wait(stream.clock);
  }
  queue().submit(stream, std::move(task));
  if (waits) returns_early ? queue().run(stream.clock) : queue().wait(stream.clock);
}

void warpcamp::sim::submit_fill(Rows target, u32 value, AsyncStream handle, unsigned value_bytes) {
  Stream& stream = queue().stream(handle.value_or(nullptr));
  if (target.width == 0 || target.count == 0) return;
  const Allocation* to = validate(target, "destination", true);
  if (!runtime().runs_kernels) return;
  const bool waits = to->host_can_access() && !handle;
  const auto run = [target, value, value_bytes](const WorkPointer& work) {
    const Transfer side = begin_side(work, Transfer::Effect::writes, target, false);
    for (u64 row = 0; row < target.count; ++row) {
      u8* bytes = bytes_of(side, row);
      std::memset(bytes, static_cast<u8>(value), target.width);
      for (u64 at = 0; value_bytes > 1 && at < target.width; at += value_bytes)
        std::memcpy(bytes + at, &value, value_bytes);
    }
  };
  Task task{.run = run, .type = cudaGraphNodeTypeMemset};
  watch_rows(task, to, target, true);
  queue().submit(stream, std::move(task));
  if (waits) queue().wait(stream.clock);
}

void warpcamp::sim::require_buffer(Task& task, const Rows& buffer, const char* role,
                                   bool is_written) {
  if (buffer.width == 0) return;
  const Allocation* allocation = address_space().find(buffer.start);
  if (allocation != nullptr && !allocation->holds(buffer.start, buffer.width)) {
    reject(format_text("the {} covers {} bytes from {}, where only {} remain", role, buffer.width,
                       describe(*allocation, buffer.start),
                       allocation->base + allocation->size - buffer.start),
           "A count is in elements of the type that is given.");
  }
  if (validate(buffer, role, false) == nullptr) {
    reject(format_text("the {} is in the host's pageable memory", role),
           "A kernel moves the data, so it has to be in memory that the GPU can reach.");
  }
  watch_rows(task, allocation, buffer, is_written);
}

std::string warpcamp::sim::read_buffer(const WorkPointer& work, const Rows& buffer) {
  if (buffer.width == 0) return {};
  const Transfer side = begin_side(work, Transfer::Effect::reads, buffer, false);
  return {reinterpret_cast<const char*>(bytes_of(side, 0)), buffer.width};
}

void warpcamp::sim::write_buffer(const WorkPointer& work, const Rows& buffer,
                                 std::string_view data) {
  if (buffer.width == 0) return;
  const Transfer side = begin_side(work, Transfer::Effect::writes, buffer, false);
  std::ranges::copy(data, bytes_of(side, 0));
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return api([&] { submit_copy(bytes_at(to, bytes), bytes_at(from, bytes), kind); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return api([&] { submit_copy(bytes_at(to, bytes), bytes_at(from, bytes), kind, stream); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return api([&] {
    submit_copy(rows_at(to, width, to_pitch, height), rows_at(from, width, from_pitch, height),
                kind);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return api([&] {
    submit_copy(rows_at(to, width, to_pitch, height), rows_at(from, width, from_pitch, height),
                kind, stream);
  });
}

// The host does not wait for it, but it comes between the earlier and the later work of all three
// devices.
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return api([&] {
    const std::array devices = {to_device, from_device, host_thread().device};
    Stream& stream = queue().stream(nullptr);
    for (const int device : devices) require_device(device);
    for (const int device : devices) queue().follow_device(stream, device);
    submit_copy(bytes_at(to, bytes), bytes_at(from, bytes), cudaMemcpyDeviceToDevice);
    for (const int device : devices) queue().precede_device(stream, device);
  });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return api([&] {
    require_device(to_device);
    require_device(from_device);
    submit_copy(bytes_at(to, bytes), bytes_at(from, bytes), cudaMemcpyDeviceToDevice, stream);
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return api([&] {
    submit_copy(part_of_symbol(symbol, bytes, offset), bytes_at(from, bytes),
                symbol_direction(kind, cudaMemcpyHostToDevice));
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] {
    submit_copy(part_of_symbol(symbol, bytes, offset), bytes_at(from, bytes),
                symbol_direction(kind, cudaMemcpyHostToDevice), stream);
  });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return api([&] {
    submit_copy(bytes_at(to, bytes), part_of_symbol(symbol, bytes, offset),
                symbol_direction(kind, cudaMemcpyDeviceToHost));
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] {
    submit_copy(bytes_at(to, bytes), part_of_symbol(symbol, bytes, offset),
                symbol_direction(kind, cudaMemcpyDeviceToHost), stream);
  });
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return api([&] { out(address) = reinterpret_cast<void*>(find_symbol(symbol).base); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api([&] { out(bytes) = find_symbol(symbol).size; });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return api([&] { submit_fill(bytes_at(to, bytes), value); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return api([&] { submit_fill(bytes_at(to, bytes), value, stream); });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return api([&] { submit_fill(rows_at(to, width, pitch, height), value); });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return api([&] { submit_fill(rows_at(to, width, pitch, height), value, stream); });
}
