// Deferred work, events and graphs.
#include <array>

#include "simulated.hpp"

TEST_CASE_METHOD(Simulated, "a pinned copy happens only when it is waited for") {
  int* y = zeros(32);
  int* host = pinned(32);
  cudaStream_t stream = new_stream();
  host[0] = -1;
  kernels::increment(y, {.stream = stream});
  REQUIRE(cudaMemcpyAsync(host, y, 128, cudaMemcpyDeviceToHost, stream) == cudaSuccess);
  REQUIRE(cudaStreamSynchronize(new_stream()) == cudaSuccess);
  CHECK(cudaStreamQuery(stream) == cudaErrorNotReady);

  CHECK(cudaStreamQuery(stream) == cudaSuccess);
  CHECK(host[0] == 1);
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE_METHOD(Simulated, "a pageable copy is done with the host's memory when it returns") {
  int* y = zeros(1);
  cudaStream_t stream = new_stream();
  int value = 5;
  REQUIRE(cudaMemcpyAsync(y, &value, 4, cudaMemcpyHostToDevice, stream) == cudaSuccess);
  value = 6;
  REQUIRE(cudaMemcpyAsync(&value, y, 4, cudaMemcpyDeviceToHost, stream) == cudaSuccess);
  CHECK(value == 5);
  CHECK(activity().metrics.at("pageable_copy_bytes") == 8);
}

TEST_CASE_METHOD(Simulated, "the default stream and events order other streams") {
  int* y = zeros(32);
  cudaStream_t blocking = new_stream();
  cudaStream_t free_running = new_stream(cudaStreamNonBlocking);
  kernels::increment(y, {.stream = blocking});
  kernels::increment(y);
  kernels::increment(y, {.stream = blocking});
  REQUIRE(cudaStreamWaitEvent(free_running, event_in(blocking)) == cudaSuccess);
  kernels::increment(y, {.stream = free_running});
  bool has_run = false;
  const auto note = [](void* flag) { *static_cast<bool*>(flag) = true; };
  REQUIRE(cudaLaunchHostFunc(free_running, note, &has_run) == cudaSuccess);

  REQUIRE(cudaStreamSynchronize(free_running) == cudaSuccess);
  CHECK(has_run);
  CHECK(fetch(y) == 4);
  REQUIRE(cudaStreamDestroy(blocking) == cudaSuccess);
  CHECK(cudaStreamSynchronize(blocking) == cudaErrorInvalidResourceHandle);
}

TEST_CASE_METHOD(Simulated, "only copies between the two events count as timed") {
  int* y = zeros(64);
  int* host = pinned(64);
  cudaStream_t stream = new_stream();
  cudaEvent_t start = event_in(stream);
  cudaMemcpyAsync(y, host, 100, cudaMemcpyDefault, stream);
  cudaMemcpyAsync(y + 32, host, 20, cudaMemcpyDefault, new_stream());
  cudaEvent_t stop = event_in(stream);
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, stop) == cudaErrorNotReady);
  REQUIRE(cudaEventSynchronize(stop) == cudaSuccess);
  for (int i = 0; i < 2; ++i)
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop) == cudaSuccess);
  CHECK(milliseconds == 1);
  CHECK(activity().metrics.at("timed_copy_bytes") == 100);
}

TEST_CASE_METHOD(Simulated, "copies overlap only with kernels that they are not ordered with") {
  int* y = zeros(64);
  int* host = pinned(64);
  const auto share = [&](std::array<cudaStream_t, 2> streams) {
    for (int chunk = 0; chunk < 2; ++chunk) {
      cudaMemcpyAsync(y + 32 * chunk, host + 32 * chunk, 128, cudaMemcpyDefault, streams[chunk]);
      kernels::increment(y + 32 * chunk, {.stream = streams[chunk]});
    }
    fetch(y);
    return activity().metrics.at("overlapped_copy_share");
  };
  cudaStream_t first = new_stream();
  CHECK(share({first, first}) == 0);
  CHECK(share({first, nullptr}) == 0);
  CHECK(share({first, new_stream()}) == 256.0 / 260);
}

TEST_CASE_METHOD(Simulated, "a captured graph with a fork runs at each launch, and not before") {
  int* y = zeros(64);
  cudaStream_t stream = new_stream();
  cudaStream_t side = new_stream();
  REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
  cudaStreamWaitEvent(side, event_in(stream));
  kernels::increment(y, {.stream = stream});
  kernels::increment(y + 32, {.stream = side});
  cudaStreamWaitEvent(stream, event_in(side));
  kernels::increment(y, {.grid = 2, .stream = stream});
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  REQUIRE(cudaGraphInstantiate(&executable, graph) == cudaSuccess);
  REQUIRE(cudaGraphDestroy(graph) == cudaSuccess);
  CHECK(fetch(y) == 0);
  for (int i = 0; i < 3; ++i) REQUIRE(cudaGraphLaunch(executable, stream) == cudaSuccess);
  CHECK(fetch(y + 63) == 6);
  const auto metrics = activity().metrics;
  CHECK(metrics.at("graph_launches") == 3);
  CHECK(metrics.at("kernel_launches") == 9);
  CHECK(metrics.at("kernels_outside_graphs") == 0);
}

TEST_CASE_METHOD(Simulated, "what a capture forbids fails, and spoils it") {
  int* y = zeros(32);
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = nullptr;
  const auto end_after = [&](auto mistake) {
    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
    mistake();
    return cudaStreamEndCapture(stream, &graph);
  };
  constexpr cudaError_t forbidden = cudaErrorStreamCaptureUnsupported;
  constexpr cudaError_t spoilt = cudaErrorStreamCaptureInvalidated;
  void* pointer = nullptr;
  CHECK(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal) == forbidden);
  CHECK(end_after([&] { CHECK(cudaMalloc(&pointer, 4) == forbidden); }) == spoilt);
  CHECK(end_after([&] { CHECK(cudaStreamSynchronize(stream) == forbidden); }) == spoilt);
  CHECK(end_after([&] { CHECK(cudaMemset(y, 0, 4) == cudaErrorStreamCaptureImplicit); }) == spoilt);
  CHECK(end_after([&, side = new_stream()] {
          cudaStreamWaitEvent(side, event_in(stream));
          kernels::increment(y, {.stream = side});
        }) == cudaErrorStreamCaptureUnjoined);
}
