// The worker runs code under test, on a GPU or on the simulator. It knows no lab and no expected
// value: it is given inputs, and hands back whatever the code made of them.
#include <dlfcn.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <limits>
#include <map>

#include <warpcamp/error.hpp>
#include <warpcamp/lab/entry.hpp>
#include <warpcamp/stream.hpp>

#include "common/channel.hpp"
#include "protocol/messages.hpp"
#include "worker/backend.hpp"
#include "worker/hosted.hpp"
#include "worker/launch_log.hpp"
#include "worker/mpi.hpp"
#include "worker/parts.hpp"
#include "worker/probe.hpp"
#include "worker/stage.hpp"

namespace warpcamp::worker {
namespace {

using harness::Role;

Channel& checker() {
  static Channel channel{Descriptor(reply_descriptor)};
  return channel;
}

// RTLD_LOCAL keeps each module's kernels its own, although they share their names.
void* load_module(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) stop_with({.kind = Kind::unsupported, .message = dlerror()});
  return library;
}

harness::Entry* entry_in(void* library) {
  void* entry = dlsym(library, harness::entry_name);
  if (entry == nullptr) stop_with({.kind = Kind::unsupported, .message = dlerror()});
  return reinterpret_cast<harness::Entry*>(entry);
}

class Worker {
 public:
  Worker(WorkerSettings settings, const Probe& probe)
      : settings_(std::move(settings)), probe_(probe), stage_(settings_.guarded) {
    current = this;
  }

  Reply obey(const std::string& text) {
    const auto order = decode<Order>(text);
    if (!order.slots.empty()) staged_order_ = text;
    Reply reply;
    try {
      dispatch(order, reply);
    } catch (const CudaError& error) {
      reply.error = describe_failure(error.code());
    }
    take_launches(reply);
    return reply;
  }

 private:
  using Callable = std::function<harness::Entry>;

  struct Fastest {
    double seconds = std::numeric_limits<double>::infinity();
    Stage::Snapshot results;
  };

  void dispatch(const Order& order, Reply& reply) {
    switch (order.action) {
      case Action::call:
      case Action::replay:
        return call_once(order, reply);
      case Action::stage:
        fastest_.clear();
        initial_.clear();
        stage_.load(order.slots, order.poison);
        return stage_.save(initial_, {Role::in_out});
      case Action::sample:
        reply.value = sample(order.module);
        return;
      case Action::fastest:
        stage_.restore(fastest_.at(order.module).results);
        stage_.inspect(reply);
        return stage_.hand_back();
      case Action::ceiling:
        if (!ceilings_.contains(order.ceiling))
          ceilings_[order.ceiling] = backend::measure_ceiling(order.ceiling);
        reply.value = ceilings_[order.ceiling];
        return;
    }
  }

  void call_once(const Order& order, Reply& reply) {
    std::printf("%c%s\n", label_mark, order.label.c_str());
    backend::prepare(settings_, order);
    // Filling scratch would count in an estimate.
    const bool is_sample = order.scrutiny == Scrutiny::sample;
    stage_.load(order.slots, is_sample ? std::nullopt : std::optional(order.poison));
    stage_.poison();
    check(synchronize_devices());
    Reply preparations;
    backend::collect(preparations);

    // Code that checks its calls deserves the same diagnosis as code that does not.
    cudaError_t thrown = cudaSuccess;
    backend::begin_call(settings_);
    const double host_seconds = seconds_outside_offloading();
    try {
      if (order.action == Action::call) {
        invoke(order.module, stream_);
      } else if (!backend::replay(settings_, order)) {
        thrown = cudaErrorInvalidValue;
      }
    } catch (const CudaError& error) {
      thrown = error.code();
    }
    reply.value = seconds_outside_offloading() - host_seconds;
    const int unchecked = unchecked_launches();
    const cudaError_t refused = cudaGetLastError();
    const cudaError_t faulted = synchronize_devices();
    backend::end_call(settings_);
    backend::collect(reply, order.action == Action::call ? order.journal_offset : 0);
    reply.metrics[Metric::unchecked_launches] = unchecked;
    reply.metrics[Metric::scratch_bytes] = static_cast<double>(stage_.scratch_bytes());
    if (backend::is_simulator()) {
      reply.metrics[Metric::temporary_bytes] =
          reply.metrics[Metric::scratch_bytes] + reply.metrics[Metric::allocated_bytes];
    }
    check(thrown);
    check(faulted);
    check(refused);
    if (is_sample || order.scrutiny == Scrutiny::launches) return;

    stage_.inspect(reply);
    stage_.hand_back();
  }

  // The fastest sample is the one that gets verified: any call that skips its work will be it.
  double sample(std::size_t module) {
    stage_.restore(initial_);
    stage_.poison();
    meet_other_ranks();
    const double seconds = backend::sample([&](cudaStream_t stream) { invoke(module, stream); },
                                           settings_.modules.at(module).head_start());
    check(synchronize_devices());
    if (auto& fastest = fastest_[module]; seconds < fastest.seconds) {
      fastest.seconds = seconds;
      stage_.save(fastest.results, {Role::output, Role::in_out});
    }
    return seconds;
  }

  void invoke(std::size_t module, cudaStream_t stream) {
    const Callable& function = entry(module);
    Gpu gpu{.stream = stream,
            .sm_count = probe_.device.sm_count,
            .allocate_scratch =
                [](std::size_t count, std::size_t element_bytes) {
                  return current->stage_.allocate_scratch(count, element_bytes);
                },
            .call_part = [](const char* lab, harness::Values values,
                            Gpu& caller) { current->parts_.call(lab, values, caller); }};
    parts_.forget_scratch();
    function(stage_.values(), gpu);
    check(cudaSetDevice(0));
  }

  const Callable& entry(std::size_t module) {
    Callable& found = entries_[module];
    if (found) return found;
    if (const Module& hosted = settings_.modules.at(module); hosted.is_hosted()) {
      backend::offer_driver(hosted.hosting.simulated_capability);
      if (backend::is_simulator()) probe_.device = describe_device(0);
      return found = std::bind_front(call_hosted, encode(hosted), std::cref(staged_order_));
    }
    const bool offloads = settings_.modules.at(module).offloads;
    if (offloads) prepare_offloading();
    for (const auto& [lab, path] : settings_.parts) parts_.add(lab, entry_in(load_module(path)));
    void* library = load_module(settings_.modules.at(module).path);
    found = entry_in(library);
    // The simulator presents the device that the module was compiled for.
    if (backend::is_simulator()) probe_.device = describe_device(0);
    if (offloads) watch_offloading(library);
    if (!settings_.mpirun.empty()) start_mpi(library);
    return found;
  }

  // Opening a device takes time and memory, so the others are left alone unless the lab uses them.
  cudaError_t synchronize_devices() const {
    for (int device = settings_.devices > 1 ? probe_.device_count - 1 : 0; device >= 0; --device) {
      cudaSetDevice(device);
      if (const cudaError_t error = cudaDeviceSynchronize(); error != cudaSuccess) return error;
    }
    return cudaSuccess;
  }

  static inline Worker* current = nullptr;

  WorkerSettings settings_;
  Probe probe_;
  std::map<harness::Ceiling, double> ceilings_;
  Stream stream_;
  Stage stage_;
  Parts parts_;
  Stage::Snapshot initial_;
  std::map<std::size_t, Fastest> fastest_;
  std::map<std::size_t, Callable> entries_;
  std::string staged_order_;
};

}  // namespace

void stop_with(const Finding& finding) {
  Reply reply{.fatal = {finding}};
  checker().send(encode(reply));
  std::_Exit(1);
}

int serve(const char* program, const char* settings_text) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // What was printed before a crash is worth the most.
  constexpr rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);

  auto settings = decode<WorkerSettings>(settings_text);
  if (!settings.relay.empty()) {
    join_relay(settings);
    settings.devices = 1;
  } else if (settings.has_ranks) {
    return relay_to_ranks(checker(), program, settings);
  }
  backend::start(settings);
  const Probe probe = probe_device(true);
  checker().send(encode(Reply{.probe = probe}));
  if (!probe.problem.empty()) return 1;

  Worker worker(settings, probe);
  try {
    while (const auto order = checker().receive()) {
      checker().send(encode(worker.obey(*order)));
    }
  } catch (const std::exception& error) {
    stop_with(
        {.kind = Kind::crash, .message = std::string("An exception was thrown: ") + error.what()});
  }
  stop_mpi();
  // Destructors of the code under test would run after its verdict, to no purpose.
  std::fflush(stdout);
  std::_Exit(0);
}

}  // namespace warpcamp::worker

int main(int argc, char** argv) {
  if (argc != 2) return std::fputs("This program is started by `warpcamp check`.\n", stderr), 2;
  return warpcamp::worker::serve(argv[0], argv[1]);
}
