#include <algorithm>
#include <chrono>
#include <vector>

#include <warpcamp/buffer.hpp>
#include <warpcamp/error.hpp>

#include "topology.hpp"

using warpcamp::check;

// The milliseconds that one copy takes. One of its ends is on the current device.
float time_copy(void* to, const void* from, size_t bytes) {
  // TODO 1: this times the call, which may return before the copy has begun. Warm up, then time
  // the copy with two events. About 12 lines.
  const auto start = std::chrono::steady_clock::now();
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault));
  const auto stop = std::chrono::steady_clock::now();
  check(cudaDeviceSynchronize());
  return std::chrono::duration<float, std::milli>(stop - start).count();
}

void lab::topology(int* devices, int* peers, float* milliseconds, size_t bytes, Gpu& gpu) {
  std::fill_n(peers, max_devices * max_devices, 0);
  std::fill_n(milliseconds, places * places, 0.0F);
  check(cudaGetDeviceCount(devices));
  *devices = std::min(*devices, max_devices);

  // Each place has a buffer of twice the size: copies read its first half and write its second.
  char* buffers[places] = {};
  std::vector<char> pageable_memory(2 * bytes);
  buffers[pageable] = pageable_memory.data();
  warpcamp::PinnedBuffer<char> pinned_memory(2 * bytes);
  buffers[pinned] = pinned_memory.data();
  std::fill_n(buffers[pinned], bytes, 0);
  for (int device = 0; device < *devices; ++device) {
    check(cudaSetDevice(device));
    buffers[device] = gpu.scratch<char>(2 * bytes);
    check(cudaMemset(buffers[device], 0, bytes));
    check(cudaDeviceSynchronize());
  }
  const auto time_route = [&](int from, int to) {
    milliseconds[from * places + to] = time_copy(buffers[to] + bytes, buffers[from], bytes);
  };

  for (int device = 0; device < *devices; ++device) {
    check(cudaSetDevice(device));
    for (const int host : {pinned, pageable}) {
      time_route(host, device);
      time_route(device, host);
    }
    // TODO 2: for each device, fill in whether this one can access it, and time a copy to it, with
    // peer access switched on where that is possible. About 8 lines.
    time_route(device, device);
  }
  check(cudaSetDevice(0));
}
