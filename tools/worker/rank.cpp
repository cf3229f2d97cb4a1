#include "worker/mpi.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdarg>
#include <cstdlib>

#include "common/channel.hpp"
#include "common/machine.hpp"
#include "common/text.hpp"
#include "protocol/outcome.hpp"
#include "worker/backend.hpp"
#include "worker/ring.hpp"

namespace warpcamp::worker {
namespace {

void* mpi_module = nullptr;

template <class... Arguments>
void call_mpi(const char* name, Arguments... arguments) {
  reinterpret_cast<int (*)(Arguments...)>(dlsym(mpi_module, name))(arguments...);
}

// In Open MPI, MPI_COMM_WORLD is this symbol's address.
void* world() { return dlsym(mpi_module, "ompi_mpi_comm_world"); }

// When one rank ends, mpirun kills the rest, and to the relay they all look alike. So the one at
// fault says so first: on a crash, on exit() and on an error in MPI.
std::array<std::string, NSIG> last_words;  // made beforehand, as a signal handler may not allocate

void own_up_to_crash(int signal) {
  _exit(write(reply_descriptor, last_words[signal].data(), last_words[signal].size()) < 0 ? 2 : 1);
}

void own_up_to_exit(int status, void* /*argument*/) { stop_with(explain_exit(status, 0)); }

// After what the standard gives an error handler, Open MPI adds the name of the failed function.
void own_up_to_mpi_error(void* /*communicator*/, int* code, ...) {
  std::va_list rest;
  va_start(rest, code);
  const std::string function = va_arg(rest, const char*);
  va_end(rest);
  constexpr std::size_t max_error_string = 256;
  std::array<char, max_error_string> text{};
  int length = 0;
  call_mpi("MPI_Error_string", *code, text.data(), &length);
  stop_with({.kind = Kind::api_error,
             .message = fmt::format("{} failed with {}.", function, text.data()),
             .advice =
                 "A neighbour that does not exist is MPI_PROC_NULL, and a receive needs room for "
                 "the whole message."});
}

// The others stay visible, as a CUDA-aware MPI needs them for copies from GPU to GPU.
void put_device_first(int device, int device_count) {
  std::vector<std::string> names = visible_gpu_names(device_count);
  std::ranges::rotate(names, names.begin() + device);
  setenv("CUDA_VISIBLE_DEVICES", join(names, ",").c_str(), 1);
}

}  // namespace

void join_relay(const WorkerSettings& settings) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // Each rank has a process group of its own.
  const bool uses_mpi = !settings.mpirun.empty();
  const int rank = uses_mpi ? std::stoi(variable("OMPI_COMM_WORLD_RANK")) : settings.rank;
  if (!uses_mpi) join_ring(settings);
  if (rank > 0) put_device_first(rank % settings.devices, settings.devices);
  Channel relay = Listener::connect(settings.relay);
  relay.send(std::to_string(rank));
  dup2(relay.descriptor(), reply_descriptor);
  for (const int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) {
    last_words[signal] = encode(Reply{.fatal = {explain_exit(0, signal)}}) + '\n';
    std::signal(signal, own_up_to_crash);
  }
}

void start_mpi(void* module) {
  if (mpi_module != nullptr) return;
  mpi_module = module;
  call_mpi<int*, char***>("MPI_Init", nullptr, nullptr);
  void* handler = nullptr;
  call_mpi("MPI_Comm_create_errhandler", &own_up_to_mpi_error, &handler);
  call_mpi("MPI_Comm_set_errhandler", world(), handler);
  on_exit(own_up_to_exit, nullptr);
}

void meet_other_ranks() {
  mpi_module != nullptr ? call_mpi("MPI_Barrier", world()) : meet_in_ring();
}

void stop_mpi() {
  if (mpi_module != nullptr) call_mpi("MPI_Finalize");
}

}  // namespace warpcamp::worker
