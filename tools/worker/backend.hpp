// What differs between the worker for a GPU and the worker for the simulator.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <string>

#include "protocol/messages.hpp"

namespace warpcamp::worker {

/// Sends `finding` as the reply to the current order, and ends the process.
[[noreturn]] void stop_with(const Finding& finding);

namespace backend {

bool is_simulator();

/// Comes before the first CUDA call.
void start(const WorkerSettings& settings);

/// Comes before each call, while the devices are idle.
void prepare(const WorkerSettings& settings, const Order& order);
/// Announces a device array that the harness owns.
void adopt(const std::byte* data, const Slot& slot);
/// Announces that these device bytes are garbage, whatever was written to them.
void forget_contents(const std::byte* data, std::size_t bytes);

/// Bracket a call and the wait for its work. Simulated ranks take turns in between.
void begin_call(const WorkerSettings& settings);
void end_call(const WorkerSettings& settings);

/// Adds to `reply` what the device has seen since the last call of this function.
void collect(Reply& reply, std::size_t journal_offset = 0);

/// Comes before code that asks for the driver by its name. The simulator then answers, as a device
/// of that compute capability.
void offer_driver(int capability);

/// Only the simulator can. False if the journal cannot be followed.
bool replay(const WorkerSettings& settings, const Order& order);

/// One timed call, in seconds.
double sample(const std::function<void(cudaStream_t)>& work, double head_start);

double measure_ceiling(harness::Ceiling ceiling);

}  // namespace backend
}  // namespace warpcamp::worker
