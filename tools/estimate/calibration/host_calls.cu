// Copies and allocations. These depend on the host and its driver as much as on the GPU.
#include <chrono>
#include <numeric>
#include <vector>

#include "estimate/calibration/calibration.cuh"

namespace calibration {
namespace {

constexpr int mebibyte = 1 << 20;
constexpr int most_mebibytes = 64;

__global__ void touch(char* bytes) { bytes[size_t{thread_number()} * 32] = 1; }

// What each byte adds to `work`, which is given their number.
double byte_seconds(auto work, int mebibytes = most_mebibytes / 2) {
  return seconds_each(mebibytes,
                      [&](int count, cudaStream_t stream) {
                        work(size_t{1} * count * mebibyte, stream);
                        check(cudaStreamSynchronize(stream));
                      }) /
         mebibyte;
}

double call_seconds(int calls, auto call) {
  return seconds_each(calls, [&](int count, cudaStream_t stream) {
    for (int i = 0; i < count; ++i) call(stream);
  });
}

double host_seconds(auto work) {
  std::vector<double> seconds;
  for (int i = 0; i < 7; ++i) {
    const auto start = std::chrono::steady_clock::now();
    [[maybe_unused]] const volatile auto result = work();
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return warpcamp::summarize(seconds).median;
}

void measure_host_code() {
  const std::vector<float> values(mebibyte, 1);
  const volatile int one = 1;  // The compiler cannot work out what depends on it.
  const auto add_up = [&] { return std::accumulate(values.begin(), values.end(), 1.0F * one); };
  publish("host_byte_seconds", host_seconds(add_up) / mebibyte / sizeof(float));
  constexpr int bytes = most_mebibytes * mebibyte;
  publish("fresh_byte_seconds",
          host_seconds([&] { return std::vector<char>(bytes, 1)[one]; }) / bytes);
}

}  // namespace

void measure_host_calls() {
  measure_host_code();
  Buffer<char> device(most_mebibytes * mebibyte);
  warpcamp::PinnedBuffer<char> pinned(device.size());
  std::vector<char> pageable(device.size(), 1);
  const auto copy = [](char* to, const char* from) {
    return [=](size_t bytes, cudaStream_t stream) {
      check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    };
  };
  publish("upload_seconds", byte_seconds(copy(device.data(), pinned.data())));
  publish("download_seconds", byte_seconds(copy(pinned.data(), device.data())));
  publish("pageable_upload_seconds", byte_seconds(copy(device.data(), pageable.data())));
  publish("pageable_download_seconds", byte_seconds(copy(pageable.data(), device.data())));

  publish("copy_seconds", call_seconds(10, [&](cudaStream_t stream) {
            copy(pinned.data(), device.data())(4, stream);
          }));
  publish("fill_seconds", call_seconds(10, [&](cudaStream_t stream) {
            check(cudaMemsetAsync(device.data(), 0, 4, stream));
          }));

  // Each of these is allocated and freed. The driver keeps room for small ones.
  const Buffer<char> small(1);
  publish("small_allocation_seconds",
          call_seconds(100, [](cudaStream_t) { const Buffer<char> memory(1024); }));
  const double fixed =
      publish("allocation_seconds",
              call_seconds(4, [](cudaStream_t) { const Buffer<char> memory(2 * mebibyte); }));
  constexpr size_t large = 256 * mebibyte;
  publish("allocated_byte_seconds",
          std::max(call_seconds(2, [](cudaStream_t) { const Buffer<char> memory(large); }) - fixed,
                   1e-6) /
              large);
  publish(
      "pinned_byte_seconds",
      byte_seconds(
          [](size_t bytes, cudaStream_t) { const warpcamp::PinnedBuffer<char> memory(bytes); }, 8));
  publish("managed_byte_seconds",
          byte_seconds(
              [&](size_t bytes, cudaStream_t stream) {
                char* memory = nullptr;
                check(cudaMallocManaged(&memory, bytes));
                std::fill_n(memory, bytes, 1);
                touch<<<bytes / 32 / block_size, block_size, 0, stream>>>(memory);
                check(cudaFree(memory));
              },
              4));
}

}  // namespace calibration
