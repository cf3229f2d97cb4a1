// Use more chunks. The first upload and the last kernel and download overlap with nothing, so the
// pipeline loses about one chunk's time however many there are.
#include <algorithm>

#include <warpcamp/error.hpp>
#include <warpcamp/event.hpp>
#include <warpcamp/stream.hpp>

#include "streams.hpp"

using warpcamp::check;

constexpr int block_size = 256;
constexpr size_t fewest_chunks = 8;
// Each copy has a fixed cost too, which smaller chunks than this would pay too often.
constexpr size_t largest_chunk = (4 << 20) / sizeof(int);

// Computes out[first] up to out[last - 1]. It reads `in` from before `first` as well.
__global__ void moving_sum(const int* in, int* out, size_t first, size_t last, int window) {
  const size_t i = first + size_t{blockIdx.x} * block_size + threadIdx.x;
  if (i >= last) return;
  const int terms = min(i + 1, static_cast<size_t>(window));
  int sum = 0;
  for (int back = 0; back < terms; ++back) sum += in[i - back];
  out[i] = sum;
}

// Whatever `later` is given from now on starts after all that `earlier` has been given so far.
// The host waits for neither.
void follow(cudaStream_t later, cudaStream_t earlier, cudaEvent_t event) {
  check(cudaEventRecord(event, earlier));
  check(cudaStreamWaitEvent(later, event));
}

void lab::streams(const int* in, int* out, size_t n, int window, Gpu& gpu) {
  int* device_in = gpu.scratch<int>(n);
  int* device_out = gpu.scratch<int>(n);
  // These destroy what they own on return, without waiting: CUDA lets queued work finish first.
  const warpcamp::Stream uploads(cudaStreamNonBlocking);
  const warpcamp::Stream downloads(cudaStreamNonBlocking);
  const warpcamp::Event event(cudaEventDisableTiming);

  const size_t chunk_size = std::min((n + fewest_chunks - 1) / fewest_chunks, largest_chunk);
  for (size_t first = 0; first < n; first += chunk_size) {
    const size_t last = std::min(first + chunk_size, n);
    const size_t bytes = (last - first) * sizeof(int);
    const size_t blocks = (last - first + block_size - 1) / block_size;
    check(cudaMemcpyAsync(device_in + first, in + first, bytes, cudaMemcpyHostToDevice, uploads));
    follow(gpu.stream, uploads, event);  // which covers the earlier chunks too
    moving_sum<<<blocks, block_size, 0, gpu.stream>>>(device_in, device_out, first, last, window);
    follow(downloads, gpu.stream, event);
    check(
        cudaMemcpyAsync(out + first, device_out + first, bytes, cudaMemcpyDeviceToHost, downloads));
  }
  follow(gpu.stream, downloads, event);  // so that the caller's stream stands for all the work
}
