// Move-only owners of device and pinned memory. Like cudaMalloc, they leave it uninitialised.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <limits>
#include <memory>
#include <source_location>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include <warpcamp/error.hpp>

namespace warpcamp {
namespace detail {

template <class T, cudaError_t (*allocate)(void**, std::size_t), cudaError_t (*release)(void*)>
class Allocation {
  static_assert(std::is_trivially_copyable_v<T>, "CUDA copies bytes and runs no constructors");

 public:
  Allocation() = default;

  explicit Allocation(std::size_t size,
                      std::source_location where = std::source_location::current())
      : size_(size) {
    // A size that wraps round would allocate a small buffer and call it a large one.
    if (size > std::numeric_limits<std::size_t>::max() / sizeof(T)) {
      throw CudaError(cudaErrorMemoryAllocation, where);
    }
    void* memory = nullptr;
    if (size > 0) check(allocate(&memory, size * sizeof(T)), where);
    data_.reset(static_cast<T*>(memory));
  }

  T* data() noexcept { return data_.get(); }
  const T* data() const noexcept { return data_.get(); }
  std::size_t size() const noexcept { return data_ ? size_ : 0; }
  std::size_t bytes() const noexcept { return size() * sizeof(T); }

 private:
  struct Release {
    void operator()(T* memory) const noexcept { release(memory); }
  };
  std::unique_ptr<T, Release> data_;
  std::size_t size_ = 0;
};

}  // namespace detail

/// An array in device memory.
template <class T>
class Buffer : public detail::Allocation<T, cudaMalloc, cudaFree> {
  using Base = detail::Allocation<T, cudaMalloc, cudaFree>;

 public:
  Buffer() = default;

  explicit Buffer(std::size_t size, std::source_location where = std::source_location::current())
      : Base(size, where) {}

  /// A copy of `values` on the device.
  explicit Buffer(std::span<const T> values,
                  std::source_location where = std::source_location::current())
      : Base(values.size(), where) {
    copy_from(values, where);
  }

  void copy_from(std::span<const T> values,
                 std::source_location where = std::source_location::current()) {
    if (values.size() != this->size()) {
      throw std::length_error("Buffer::copy_from needs as many values as the buffer holds");
    }
    check(cudaMemcpy(this->data(), values.data(), this->bytes(), cudaMemcpyHostToDevice), where);
  }

  /// Waits for blocking streams, as cudaMemcpy does, and copies the array to the host.
  std::vector<T> to_host(std::source_location where = std::source_location::current()) const {
    std::vector<T> values(this->size());
    check(cudaMemcpy(values.data(), this->data(), this->bytes(), cudaMemcpyDeviceToHost), where);
    return values;
  }
};

/// An array in page-locked host memory, which copies need in order to overlap with kernels.
template <class T>
class PinnedBuffer : public detail::Allocation<T, cudaMallocHost, cudaFreeHost> {
 public:
  PinnedBuffer() = default;

  explicit PinnedBuffer(std::size_t size,
                        std::source_location where = std::source_location::current())
      : detail::Allocation<T, cudaMallocHost, cudaFreeHost>(size, where) {}

  T& operator[](std::size_t index) noexcept { return this->data()[index]; }
  const T& operator[](std::size_t index) const noexcept { return this->data()[index]; }
  T* begin() noexcept { return this->data(); }
  T* end() noexcept { return this->data() + this->size(); }
  const T* begin() const noexcept { return this->data(); }
  const T* end() const noexcept { return this->data() + this->size(); }
};

}  // namespace warpcamp
