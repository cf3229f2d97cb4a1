#include "runtime/transfer.hpp"

using namespace warpcamp::sim;

namespace {

Stream& default_stream() { return queue().stream(nullptr); }

Rows part_of_symbol(const void* symbol, std::size_t bytes, std::size_t offset) {
  const Allocation& variable = find_symbol(symbol);
  if (!variable.holds(variable.base + offset, bytes)) {
    fail(cudaErrorInvalidValue, format_text("it covers {} bytes from byte {} of {}, which has {}",
                                            bytes, offset, variable.name, variable.size));
  }
  return {variable.base + offset, bytes};
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return api([&] {
    submit_copy(bytes_at(to, bytes), bytes_at(from, bytes), kind, default_stream(),
                Form::synchronous);
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return api([&] {
    submit_copy(bytes_at(to, bytes), bytes_at(from, bytes), kind, queue().stream(stream),
                Form::asynchronous);
  });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return api([&] {
    submit_copy(rows_at(to, width, to_pitch, height), rows_at(from, width, from_pitch, height),
                kind, default_stream(), Form::synchronous);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return api([&] {
    submit_copy(rows_at(to, width, to_pitch, height), rows_at(from, width, from_pitch, height),
                kind, queue().stream(stream), Form::asynchronous);
  });
}

// The host does not wait for it, but it comes between the earlier and the later work of all three
// devices.
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return api([&] {
    const std::array devices = {to_device, from_device, host_thread().device};
    Stream& stream = default_stream();
    for (const int device : devices) require_device(device);
    for (const int device : devices) queue().follow_device(stream, device);
    submit_copy(bytes_at(to, bytes), bytes_at(from, bytes), cudaMemcpyDeviceToDevice, stream,
                Form::synchronous);
    for (const int device : devices) queue().precede_device(stream, device);
  });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return api([&] {
    require_device(to_device);
    require_device(from_device);
    submit_copy(bytes_at(to, bytes), bytes_at(from, bytes), cudaMemcpyDeviceToDevice,
                queue().stream(stream), Form::asynchronous);
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return api([&] {
    submit_copy(part_of_symbol(symbol, bytes, offset), bytes_at(from, bytes), kind,
                default_stream(), Form::synchronous);
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] {
    submit_copy(part_of_symbol(symbol, bytes, offset), bytes_at(from, bytes), kind,
                queue().stream(stream), Form::asynchronous);
  });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return api([&] {
    submit_copy(bytes_at(to, bytes), part_of_symbol(symbol, bytes, offset), kind, default_stream(),
                Form::synchronous);
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return api([&] {
    submit_copy(bytes_at(to, bytes), part_of_symbol(symbol, bytes, offset), kind,
                queue().stream(stream), Form::asynchronous);
  });
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return api([&] { out(address) = reinterpret_cast<void*>(find_symbol(symbol).base); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api([&] { out(bytes) = find_symbol(symbol).size; });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return api([&] { submit_fill(bytes_at(to, bytes), value, default_stream(), Form::synchronous); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return api(
      [&] { submit_fill(bytes_at(to, bytes), value, queue().stream(stream), Form::asynchronous); });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return api([&] {
    submit_fill(rows_at(to, width, pitch, height), value, default_stream(), Form::synchronous);
  });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return api([&] {
    submit_fill(rows_at(to, width, pitch, height), value, queue().stream(stream),
                Form::asynchronous);
  });
}
