// A student's process could report any counters. So it reports its launches, and another counts.
#include "checker/tasks.hpp"

#include <cstring>

#include "checker/faults.hpp"
#include "checker/judge.hpp"

namespace warpcamp::harness {
namespace {

// These are of streams, graphs and copies, which only the host code knows.
bool is_of_host_code(Metric metric) {
  return (metric >= Metric::copies && metric <= Metric::timed_routes) ||
         (metric >= Metric::scratch_bytes && metric <= Metric::allocated_bytes) ||
         (metric >= Metric::kernels_outside_graphs && metric <= Metric::kernels_captured) ||
         metric == Metric::unchecked_launches || metric == Metric::dependent_launches;
}

}  // namespace

Metrics recount(const Request& request, Trials& trials, const Module& module, const Trial& trial) {
  const double seconds = time_limit(request, trial.test_case);
  const std::size_t journal_offset = trial.result_bytes + whole_pages(1);
  const auto recorded = std::make_shared<MemoryFile>();
  recorded->grow_to(journal_offset);
  // A new worker, so that the call rests on nothing that an earlier one has left.
  Reply reply = WorkerProcess(request, {module}, trials, recorded)
                    .ask(Action::call, trial, seconds, journal_offset);

  const auto replayed = std::make_shared<MemoryFile>();
  const std::string bytes = recorded->text();
  replayed->grow_to(bytes.size());
  const Mapping copy(replayed->descriptor(), 0, bytes.size(), Mapping::Access::write);
  std::memcpy(copy.data(), bytes.data(), bytes.size());
  WorkerProcess counter(request, {module}, trials, replayed);
  if (find_faults(reply).empty())
    reply = counter.ask(Action::replay, trial, seconds, journal_offset);
  // Only host code can fill an array on the host.
  for (const Slot& slot : trial.slots) {
    if (slot.memory != Memory::device && (slot.role == Role::output || slot.role == Role::in_out))
      std::memcpy(copy.data() + slot.result_offset, bytes.data() + slot.result_offset, slot.bytes);
  }
  Figures ignored;
  if (!judge(trials.problem(), trial, reply, counter, ignored).empty()) {
    throw Unavailable(
        "Replayed without its host code, its launches do not give the right answer, so its goals "
        "cannot be judged. Read the file.");
  }
  std::erase_if(reply.metrics, [](const auto& each) { return is_of_host_code(each.first); });
  return reply.metrics;
}

}  // namespace warpcamp::harness
