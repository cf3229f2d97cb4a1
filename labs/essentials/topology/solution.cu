#include <algorithm>
#include <vector>

#include "topology.hpp"

constexpr int samples = 3;

// The milliseconds that one copy takes. One of its ends is on the current device.
float time_copy(void* to, const void* from, size_t bytes) {
  // A stream and an event belong to the device that is current when they are made.
  cudaStream_t stream = nullptr;
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaStreamCreate(&stream);
  cudaEventCreate(&start);
  cudaEventCreate(&stop);

  cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);  // the first also sets the route up
  float times[samples] = {};
  for (float& time : times) {
    cudaEventRecord(start, stream);
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
    cudaEventRecord(stop, stream);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&time, start, stop);
  }

  cudaEventDestroy(stop);
  cudaEventDestroy(start);
  cudaStreamDestroy(stream);
  std::sort(times, times + samples);
  return times[samples / 2];
}

void lab::topology(int* devices, int* peers, float* milliseconds, size_t bytes, Gpu& gpu) {
  std::fill_n(peers, max_devices * max_devices, 0);
  std::fill_n(milliseconds, places * places, 0.0F);
  cudaGetDeviceCount(devices);
  *devices = std::min(*devices, max_devices);

  // Each place has a buffer of twice the size: copies read its first half and write its second.
  char* buffers[places] = {};
  std::vector<char> pageable_memory(2 * bytes);
  buffers[pageable] = pageable_memory.data();
  cudaMallocHost(&buffers[pinned], 2 * bytes);
  std::fill_n(buffers[pinned], bytes, 0);
  for (int device = 0; device < *devices; ++device) {
    cudaSetDevice(device);
    buffers[device] = gpu.scratch<char>(2 * bytes);
    cudaMemset(buffers[device], 0, bytes);
    cudaDeviceSynchronize();
  }
  const auto time_route = [&](int from, int to) {
    milliseconds[from * places + to] = time_copy(buffers[to] + bytes, buffers[from], bytes);
  };

  for (int device = 0; device < *devices; ++device) {
    cudaSetDevice(device);
    for (const int host : {pinned, pageable}) {
      time_route(host, device);
      time_route(device, host);
    }
    for (int other = 0; other < *devices; ++other) {
      int& can_access = peers[device * max_devices + other];
      if (other != device) cudaDeviceCanAccessPeer(&can_access, device, other);
      // Without peer access the copy still works, but goes by way of the host.
      if (can_access) cudaDeviceEnablePeerAccess(other, 0);
      time_route(device, other);
      if (can_access) cudaDeviceDisablePeerAccess(other);
    }
  }
  cudaSetDevice(0);
  cudaFreeHost(buffers[pinned]);
}
