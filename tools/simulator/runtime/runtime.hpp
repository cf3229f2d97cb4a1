// CUDA's functions take no context, so there has to be one root for the process. All other state
// hangs off it, or off the calling thread's HostThread.
#pragma once

#include <csignal>
#include <mutex>

#include "estimate/estimator.hpp"
#include "machine/launch.hpp"
#include "runtime/modules.hpp"
#include "runtime/queue.hpp"

namespace warpcamp::sim {

inline constexpr int usual_capability = 80;

struct Array {
  Texture texture;
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
};

struct Runtime {
  struct FailedCall {
    Diagnostic finding;
    HostTrace trace;
  };

  Runtime();

  /// Takes the lock. The first time, it also reads the options from the environment.
  std::unique_lock<std::recursive_mutex> enter();
  void apply(const Options& options);
  void estimate_with(const Figures& model, bool replaces_kernels);
  /// Makes the devices fit for a module.
  void present(int compiled_for);

  std::recursive_mutex mutex;
  Platform platform;
  std::vector<Device> devices;  ///< max_devices of them
  int device_count = 0;         ///< those that the program may use; 0 until there are options
  std::map<std::unique_ptr<Observer> (*)(Platform&), std::unique_ptr<Observer>>
      observers;  ///< by maker
  std::unique_ptr<Estimator> estimator;
  bool is_timing = false;  ///< a time may be asked for, so kernels are worth estimating
  Modules modules;
  Queue queue{platform};
  Handles<Event, cudaEvent_t> events{"event"};
  Handles<Graph, cudaGraph_t> graphs{"graph"};
  Handles<NodePlace, cudaGraphNode_t> nodes{"node"};
  Handles<Array, cudaArray_t> arrays{"array"};
  Handles<Executable, cudaGraphExec_t> executables{"executable graph"};
  const void* communicator = nullptr;  ///< NCCL's, while there is one
  std::vector<FailedCall> failed_calls;
  bool has_unchecked_launch = false;  ///< one has failed, and the program has not asked why
  bool has_failed_assertion = false;
  int capability = 0;  ///< the highest that a module has been compiled for
  int limits_of = 0;
  u64 texture_handles = 0;
  u64 calls = 0;
  bool runs_kernels = true;
  u64 skipped_launches = 0;
  HostTrace::Cache host_lines;
  std::optional<struct sigaction> earlier_fault_handler;
};

Runtime& runtime();

inline Queue& queue() { return runtime().queue; }
inline AddressSpace& address_space() { return runtime().platform.memory; }
inline Reporter& reporter() { return runtime().platform.reporter; }
inline Device& current_device() { return runtime().devices[host_thread().device]; }

/// Throws ApiError if the program may not use it.
Device& require_device(int number);

template <class Event, class... Arguments>
void announce(Event event, Arguments&&... arguments) {
  notify(runtime().platform.observers, event, arguments...);
}

/// With no address yet, and no gaps between its rows. Throws ApiError if there can be none such.
Texture texture_of(const cudaChannelFormatDesc& format, const std::array<u64, 3>& size);

/// Throws ApiError if the device would refuse it.
void validate_launch(const Launch& launch);
/// Queues a valid launch that has its arguments. A dependent one may start before the last has
/// ended.
void submit_launch(const Launch& launch, Stream& stream, const void* function = nullptr,
                   bool is_dependent = false);

/// Where kernels do not run: ends a program that is about to use what one would have computed.
[[noreturn]] void stop_for_lack_of_results();

/// Makes a host access to device memory a finding, where it would be a bare segmentation fault.
void watch_host_faults();

}  // namespace warpcamp::sim
