#pragma once

#include "runtime/runtime.hpp"

namespace warpcamp::sim {

/// The synchronous forms name no stream. Whether the host really waits depends on the memory too.
using AsyncStream = std::optional<cudaStream_t>;

inline Rows rows_at(const void* pointer, u64 width, u64 pitch, u64 count) {
  return {reinterpret_cast<std::uintptr_t>(pointer), width, count == 1 ? width : pitch, count};
}

inline Rows bytes_at(const void* pointer, u64 bytes) { return rows_at(pointer, bytes, bytes, 1); }

// Both throw ApiError.
void submit_copy(Rows target, Rows source, cudaMemcpyKind kind, AsyncStream handle = {});
void submit_fill(Rows target, u32 value, AsyncStream handle = {}, unsigned value_bytes = 1);

/// For a library's buffer, of one row that may be empty. Throws ApiError unless a GPU can reach it.
void require_buffer(Task& task, const Rows& buffer, const char* role, bool is_written);

// For such a task as it runs. They tell the observers.
std::string read_buffer(const WorkPointer& work, const Rows& buffer);
void write_buffer(const WorkPointer& work, const Rows& buffer, std::string_view data);

}  // namespace warpcamp::sim
