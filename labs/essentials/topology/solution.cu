#include <algorithm>
#include <vector>

#include <warpcamp/buffer.hpp>
#include <warpcamp/error.hpp>
#include <warpcamp/event.hpp>
#include <warpcamp/stream.hpp>

#include "topology.hpp"

using warpcamp::check;

constexpr int samples = 3;

// The milliseconds that one copy takes. One of its ends is on the current device.
float time_copy(void* to, const void* from, size_t bytes) {
  // A stream and an event belong to the device that is current when they are made.
  const warpcamp::Stream stream;
  const warpcamp::Event start;
  const warpcamp::Event stop;

  // The first copy also sets the route up.
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  float times[samples] = {};
  for (float& time : times) {
    check(cudaEventRecord(start, stream));
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    check(cudaEventRecord(stop, stream));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&time, start, stop));
  }

  std::sort(times, times + samples);
  return times[samples / 2];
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
    for (int other = 0; other < *devices; ++other) {
      int& can_access = peers[device * max_devices + other];
      if (other != device) check(cudaDeviceCanAccessPeer(&can_access, device, other));
      // Without peer access the copy still works, but goes by way of the host.
      if (can_access) check(cudaDeviceEnablePeerAccess(other, 0));
      time_route(device, other);
      if (can_access) check(cudaDeviceDisablePeerAccess(other));
    }
  }
  check(cudaSetDevice(0));
}
