#include "worker/launch_log.hpp"

#include <dlfcn.h>

#include <cstddef>
#include <cstdlib>
#include <ctime>

#include "worker/backend.hpp"

namespace warpcamp::worker {
namespace {

// Numbers from the OpenACC standard's profiling interface, whose header only some compilers have.
// The event after each of these marks its end.
enum AccEvent {
  acc_device_init = 1,
  acc_enter_data = 10,
  acc_exit_data = 12,
  acc_update = 14,
  acc_compute_construct = 16,
  acc_enqueue_launch = 18,
  acc_wait = 24,
};
constexpr int acc_device_host = 2;

void* offloading_module = nullptr;
thread_local int runtime_depth = 0;
thread_local double runtime_entered_at = 0;
thread_local double seconds_in_runtime = 0;

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void enter_runtime() {
  if (runtime_depth++ == 0) runtime_entered_at = thread_seconds();
}

void leave_runtime() {
  if (--runtime_depth == 0) seconds_in_runtime += thread_seconds() - runtime_entered_at;
}

template <class Function>
Function* runtime_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(offloading_module, name));
}

template <void action()>
void on_acc_event(int event) {
  using Callback = void(void*, void*, void*);
  runtime_function<void(int, Callback*, int)>("acc_prof_register")(
      event, [](void*, void*, void*) { action(); }, 0);
}

}  // namespace

void prepare_offloading() {
  backend::offer_driver(80);
  unsetenv("ACC_DEVICE_TYPE");
  setenv("OMP_TARGET_OFFLOAD", "mandatory", 1);
}

void watch_offloading(void* library) {
  // Modules share one runtime, and a module with no directives may have none.
  if (offloading_module != nullptr || dlsym(library, "acc_prof_register") == nullptr) return;
  offloading_module = library;
  if (runtime_function<int()>("acc_get_device_type")() == acc_device_host) {
    stop_with({.kind = Kind::unsupported,
               .message =
                   "The offloading compiler's runtime cannot use this device. GCC's needs the "
                   "package libgomp-plugin-nvptx1, or on Fedora libgomp-offload-nvptx."});
  }
  for (const int start : {acc_device_init, acc_enter_data, acc_exit_data, acc_update,
                          acc_compute_construct, acc_wait}) {
    on_acc_event<enter_runtime>(start);
    on_acc_event<leave_runtime>(start + 1);
  }
  on_acc_event<note_unseen_launch>(acc_enqueue_launch);
}

double seconds_outside_offloading() { return thread_seconds() - seconds_in_runtime; }

// What GCC compiles `omp target` to. It has no interface for tools, so modules bind to this first.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] void GOMP_target_ext(
    int device, void (*region)(void*), std::size_t count, void** addresses, std::size_t* sizes,
    unsigned short* kinds, unsigned flags, void** dependences, void** launch) {
  constexpr int default_device = -1;
  const int devices = runtime_function<int()>("omp_get_num_devices")();
  if (device >= default_device && device < devices) note_unseen_launch();
  enter_runtime();
  runtime_function<decltype(GOMP_target_ext)>(__func__)(device, region, count, addresses, sizes,
                                                        kinds, flags, dependences, launch);
  leave_runtime();
}

}  // namespace warpcamp::worker
