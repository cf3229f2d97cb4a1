#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <utility>
#include <vector>
#include <warpcamp/buffer.hpp>
#include <warpcamp/device.hpp>
#include <warpcamp/event.hpp>
#include <warpcamp/stream.hpp>

#include "need_gpu.hpp"

TEST_CASE("a buffer carries values to the device and back") {
  need_gpu();
  const std::vector values = {3, 1, 4, 1, 5};
  warpcamp::Buffer<int> buffer(values);
  CHECK(buffer.bytes() == 20);
  CHECK(buffer.to_host() == values);
  CHECK_THROWS_AS(buffer.copy_from(std::vector{1, 2}), std::length_error);
  CHECK(warpcamp::Buffer<int>(0).to_host().empty());
}

TEST_CASE("a buffer's memory moves with it, and is freed with its last owner") {
  need_gpu();
  const auto is_on_device = [](const void* pointer) {
    cudaPointerAttributes attributes{};
    return cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess &&
           attributes.type == cudaMemoryTypeDevice;
  };
  warpcamp::Buffer<float> first(1 << 24);
  const float* memory = first.data();
  {
    const warpcamp::Buffer<float> second = std::move(first);
    CHECK(second.data() == memory);
    CHECK(first.size() == 0);  // NOLINT(bugprone-use-after-move)
    CHECK(is_on_device(memory));
  }
  CHECK_FALSE(is_on_device(memory));
}

TEST_CASE("a size that cannot be had throws, and leaves no error behind") {
  need_gpu();
  CHECK_THROWS_AS(warpcamp::Buffer<double>(SIZE_MAX / 8 + 2), warpcamp::CudaError);
  CHECK_THROWS_AS(warpcamp::Buffer<char>(std::size_t{1} << 46), warpcamp::CudaError);
  CHECK_NOTHROW(warpcamp::check_launch());
}

TEST_CASE("an event marks the end of a stream's copy into pinned memory") {
  need_gpu();
  const warpcamp::Buffer<int> from(std::vector(1000, 7));
  warpcamp::PinnedBuffer<int> to(1000);
  const warpcamp::Stream stream;
  warpcamp::Event done;
  warpcamp::check(
      cudaMemcpyAsync(to.data(), from.data(), to.bytes(), cudaMemcpyDeviceToHost, stream));
  done.record(stream);
  done.synchronize();
  CHECK(std::ranges::count(to, 7) == 1000);
}

TEST_CASE("a device is described") {
  need_gpu();
  const auto device = warpcamp::describe_device();
  CHECK(device.compute_capability >= 75);
  CHECK(device.shared_bytes_per_block >= 64 << 10);
  CHECK(device.peak_bytes_per_second > 1e10);
  CHECK(device.peak_fp32_flops > 1e11);
  CHECK_THROWS_AS(warpcamp::describe_device(1000), warpcamp::CudaError);
}
