// Copies and memsets, of one row or of many.
#pragma once

#include "runtime/runtime.hpp"

namespace warpcamp::sim {

inline Rows rows_at(const void* pointer, std::uint64_t width, std::uint64_t pitch,
                    std::uint64_t count) {
  return {reinterpret_cast<std::uintptr_t>(pointer), width, pitch, count};
}

inline Rows bytes_at(const void* pointer, std::uint64_t bytes) {
  return rows_at(pointer, bytes, bytes, 1);
}

/// Which of the API's two forms was called. Whether the host really waits depends on the memory
/// too.
enum class Form { synchronous, asynchronous };

void submit_copy(Rows target, Rows source, cudaMemcpyKind kind, Stream& stream, Form form);
void submit_fill(Rows target, int value, Stream& stream, Form form);

}  // namespace warpcamp::sim
