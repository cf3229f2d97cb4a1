#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>

#include "worker/backend.hpp"

namespace warpcamp::worker::backend {
namespace {

struct DeviceArray {
  std::uintptr_t start = 0;
  std::size_t bytes = 0;
  std::string reply;  // made beforehand, as a signal handler may not allocate
};

std::array<DeviceArray, 64> recent_arrays;
std::size_t adopted = 0;
struct sigaction earlier_handler;

void explain_fault(int signal, siginfo_t* fault, void* /*context*/) {
  const auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
  for (std::size_t age = 1; age <= std::min(adopted, recent_arrays.size()); ++age) {
    const auto& array = recent_arrays[(adopted - age) % recent_arrays.size()];
    if (address - array.start < array.bytes) {
      _exit(write(reply_descriptor, array.reply.data(), array.reply.size()) < 0 ? 2 : 1);
    }
  }
  sigaction(signal, &earlier_handler, nullptr);
  if (fault->si_code <= 0) raise(signal);  // It was sent; a real fault simply happens again.
}

}  // namespace

bool is_simulator() { return false; }

void start(const WorkerSettings& /*settings*/) {
  struct sigaction action{};
  action.sa_sigaction = explain_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &earlier_handler);
}

void prepare(const WorkerSettings& /*settings*/, const Order& /*order*/) {}

void begin_call(const WorkerSettings& /*settings*/) {}
void end_call(const WorkerSettings& /*settings*/) {}

void adopt(const std::byte* data, const Slot& slot) {
  const Finding finding{
      .kind = Kind::wrong_memory_space,
      .message = "Host code read or wrote " + slot.name + ", which is in device memory.",
      .advice =
          "Only a kernel can follow a device pointer. From the host, use cudaMemcpy or "
          "cudaMemset."};
  recent_arrays[adopted++ % recent_arrays.size()] = {
      reinterpret_cast<std::uintptr_t>(data), slot.bytes, encode(Reply{.fatal = {finding}}) + '\n'};
}

// Hardware keeps no record of what is initialised, or of what ran.
void forget_contents(const std::byte* /*data*/, std::size_t /*bytes*/) {}
void collect(Reply& /*reply*/, std::size_t /*journal_offset*/) {}

void offer_driver(int /*capability*/) {}

bool replay(const WorkerSettings& /*settings*/, const Order& /*order*/) { return false; }

}  // namespace warpcamp::worker::backend
