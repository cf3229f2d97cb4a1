#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <warpcamp/simulator.hpp>

#include "kernels.hpp"

using Catch::Matchers::ContainsSubstring;

/// Four devices with counters, as new for each test.
struct Simulated {
  static constexpr int devices = 4;

  Simulated() {
    warpcamp::sim::configure({.devices = devices, .counters = true});
    for (int device = devices - 1; device >= 0; --device) {
      cudaSetDevice(device);
      cudaDeviceReset();
    }
    cudaGetLastError();
    warpcamp::sim::take_activity();
  }

  // Or what a test leaves allocated would be reported when the program exits.
  ~Simulated() { warpcamp::sim::take_activity(); }

  static int* zeros(std::size_t count) {
    void* pointer = nullptr;
    REQUIRE(cudaMalloc(&pointer, count * sizeof(int)) == cudaSuccess);
    REQUIRE(cudaMemset(pointer, 0, count * sizeof(int)) == cudaSuccess);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    return static_cast<int*>(pointer);
  }

  static int* pinned(std::size_t count) {
    void* pointer = nullptr;
    REQUIRE(cudaMallocHost(&pointer, count * sizeof(int)) == cudaSuccess);
    return static_cast<int*>(pointer);
  }

  static int fetch(const int* pointer) {
    int value = -1;
    REQUIRE(cudaMemcpy(&value, pointer, sizeof value, cudaMemcpyDeviceToHost) == cudaSuccess);
    return value;
  }

  static cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream = nullptr;
    REQUIRE(cudaStreamCreateWithFlags(&stream, flags) == cudaSuccess);
    return stream;
  }

  static cudaEvent_t event_in(cudaStream_t stream) {
    cudaEvent_t event = nullptr;
    REQUIRE(cudaEventCreate(&event) == cudaSuccess);
    REQUIRE(cudaEventRecord(event, stream) == cudaSuccess);
    return event;
  }

  static warpcamp::sim::Activity activity() {
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    return warpcamp::sim::take_activity();
  }

  /// The message of the one call that has failed.
  static std::string failure(const std::string& kind) {
    const auto calls = activity().failed_calls;
    REQUIRE(calls.size() == 1);
    CHECK(calls[0].kind == kind);
    return calls[0].message;
  }
};
