#include <ucontext.h>
#include <unistd.h>

#include "runtime/runtime.hpp"

namespace warpcamp::sim {
namespace {

const void* faulting_instruction(const ucontext_t& context) {
#if defined(__x86_64__)
  return reinterpret_cast<const void*>(context.uc_mcontext.gregs[REG_RIP]);
#else
  return reinterpret_cast<const void*>(context.uc_mcontext.pc);
#endif
}

Diagnostic explain(u64 address) {
  const AddressSpace& memory = address_space();
  if (const Allocation* freed = memory.find_freed(address); freed && freed->host_can_access()) {
    return {FindingKind::out_of_bounds,
            format_text("Host code touches {} after it was freed.", describe(*freed, address)),
            "Free memory only after its last use."};
  }
  const Allocation* near = memory.nearest(address);
  if (near != nullptr && near->host_can_access()) {
    return {FindingKind::out_of_bounds,
            format_text("Host code touches {}, which is outside it.", describe(*near, address)),
            "Check the index, and that the size was given in bytes."};
  }
  return {FindingKind::wrong_memory_space,
          format_text(
              "Host code touches {}, which is in device memory.",
              near != nullptr ? describe(*near, address) : format_text("address {:#x}", address)),
          "Only kernels may use a device pointer. Copy the data with cudaMemcpy, or do the work in "
          "a kernel."};
}

// The fault comes from the program's own load or store, and not from inside malloc or stdio's
// bookkeeping, so the handler can afford to use both.
void on_fault(int signal, siginfo_t* info, void* context) {
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  if (info->si_code <= 0 || !address_space().is_reserved(address)) {
    sigaction(signal, &*runtime().earlier_fault_handler, nullptr);
    if (info->si_code <= 0) raise(signal);  // It was sent; a real fault simply happens again.
    return;
  }
  const std::lock_guard lock(runtime().mutex);
  const void* instruction = faulting_instruction(*static_cast<ucontext_t*>(context));
  const HostTrace trace = HostTrace::capture_from(runtime().host_lines, instruction);
  const auto page_bytes = static_cast<u64>(sysconf(_SC_PAGESIZE));
  if (const Allocation* watched = address_space().find(address / page_bytes * page_bytes);
      watched != nullptr && watched->host_can_access()) {
    const auto effect =
        queue().watch.open(address) ? Transfer::Effect::writes : Transfer::Effect::reads;
    if (watched->holds(address, 1))
      announce(
          &Observer::on_transfer,
          Transfer{
              queue().host_work("the host", trace), effect, watched, {address - watched->base, 1}});
    return;
  }
  Diagnostic finding = explain(address);
  finding.where = trace.user_line();
  reporter().report(finding);
}

}  // namespace

void watch_host_faults() {
  if (runtime().earlier_fault_handler) return;
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &runtime().earlier_fault_handler.emplace());
}

}  // namespace warpcamp::sim
