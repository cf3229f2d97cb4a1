#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include <warpcamp/simulator.hpp>

#include "common/memory_file.hpp"
#include "worker/backend.hpp"
#include "worker/ring.hpp"

namespace warpcamp::worker::backend {
namespace {

// Warp instructions for one call: far more than any small case needs, and spent in seconds.
constexpr std::uint64_t instruction_budget = 100'000'000;
// A medium case is a bonus, which must not keep the student waiting.
constexpr std::uint64_t medium_budget = 30'000'000;

Finding convert(const sim::Finding& finding) {
  return {.kind = kind_named(finding.kind).value(),
          .message = finding.message,
          .advice = finding.advice,
          .file = finding.where.file,
          .line = finding.where.line,
          .other_line = finding.other ? finding.other->line : 0,
          .other_file = finding.other ? finding.other->file : "",
          .is_too_slow = finding.is_over_budget};
}

std::vector<Finding> convert_all(const std::vector<sim::Finding>& findings) {
  std::vector<Finding> converted;
  std::ranges::transform(findings, std::back_inserter(converted), convert);
  return converted;
}

Estimate convert_estimate(const sim::Estimate& given) {
  Estimate estimate{
      given.seconds, bottleneck_named(given.limit).value(), {}, given.rests_on_results};
  for (const sim::TimedPart& part : given.parts) {
    std::vector<CostlyLine> lines;
    lines.reserve(part.lines.size());
    for (const auto& [where, share] : part.lines) lines.push_back({where.file, where.line, share});
    estimate.parts.push_back(
        {part.name, part.is_kernel, part.count, part.seconds, bottleneck_named(part.limit).value(),
         lines, part.flops, part.dram_bytes, part.registers, part.spill_bytes, part.occupancy,
         part.tensor_flops, part.fp64_flops, part.flops_as_halves, part.occupancy_limit});
  }
  return estimate;
}

[[noreturn]] void refuse_timing() { throw std::logic_error("the simulator measures no time"); }

}  // namespace

bool is_simulator() { return true; }

void start(const WorkerSettings& settings) {
  if (settings.ranks != 0)
    sim::join_ranks({settings.rank, settings.ranks, from_previous_descriptor, to_next_descriptor});
  prepare(settings, {});
}

void begin_call(const WorkerSettings& settings) {
  if (settings.ranks != 0) sim::begin_turns();
}

void end_call(const WorkerSettings& settings) {
  if (settings.ranks != 0) sim::end_turns();
}

void prepare(const WorkerSettings& settings, const Order& order) {
  const bool checks = order.scrutiny == Scrutiny::everything;
  const bool has_no_budget =
      order.scrutiny == Scrutiny::sample || order.scrutiny == Scrutiny::patient;
  sim::configure({.devices = settings.devices,
                  .seed = order.seed,
                  .checks = checks && order.action != Action::replay,
                  .counters = settings.counters && order.is_counted,
                  .instruction_budget = checks          ? instruction_budget
                                        : has_no_budget ? 0
                                                        : medium_budget,
                  .on_finding = [](const sim::Finding& finding) { stop_with(convert(finding)); },
                  .shares = settings.counters && (order.is_counted || (!checks && !has_no_budget)),
                  .runs_kernels = order.scrutiny != Scrutiny::launches,
                  .journal = order.action == Action::call && order.journal_offset != 0,
                  .limits_of = settings.limits_of,
                  .model = settings.model,
                  .trace = settings.trace});
}

void adopt(const std::byte* data, const Slot& slot) {
  sim::name_allocation(data, slot.name, slot.element_bytes);
  if (slot.tolerates_races) sim::tolerate_races(data);
}

void forget_contents(const std::byte* data, std::size_t bytes) {
  sim::mark_uninitialized(data, bytes);
}

void offer_driver(int capability) {
  if (dlopen("libwarpcamp-simulator-driver.so", RTLD_NOW) == nullptr)
    stop_with({.kind = Kind::unsupported, .message = dlerror()});
  sim::present(capability);
}

bool replay(const WorkerSettings& settings, const Order& order) {
  std::vector<std::string> modules;
  // Other languages load their kernels through the driver, so those are in the journal.
  if (const Module& own = settings.modules.at(order.module); !own.is_hosted() && !own.offloads)
    modules.push_back(own.path);
  for (const auto& [lab, path] : settings.parts) modules.push_back(path);
  const std::size_t bytes = lseek(results_descriptor, 0, SEEK_END) - order.journal_offset;
  const Mapping journal(results_descriptor, order.journal_offset, bytes, Mapping::Access::read);
  return sim::replay(modules, {reinterpret_cast<const char*>(journal.data()), bytes});
}

void collect(Reply& reply, std::size_t journal_offset) {
  const auto activity = sim::take_activity();
  if (journal_offset != 0) {
    check_system(pwrite(results_descriptor, activity.journal.data(), activity.journal.size(),
                        static_cast<off_t>(journal_offset)),
                 "saving the journal");
  }
  reply.warnings = convert_all(activity.warnings);
  reply.failed_calls = convert_all(activity.failed_calls);
  reply.leaks = convert_all(activity.leaks);
  if (activity.estimate) reply.estimate = convert_estimate(*activity.estimate);
  for (const auto& [name, value] : activity.metrics)
    reply.metrics[metric_named(name).value()] = value;
  for (const auto& line : activity.lines) {
    reply.lines.push_back({line.where.file, line.where.line, line.space, line.access, line.requests,
                           line.cost, line.ideal_cost, line.picture, line.bytes, line.offsets});
  }
}

double sample(const std::function<void(cudaStream_t)>& /*work*/, double /*head_start*/) {
  refuse_timing();
}
double measure_ceiling(harness::Ceiling /*ceiling*/) { refuse_timing(); }

}  // namespace warpcamp::worker::backend

// Modules bind to this before MPI's own. No MPI can reach the simulator's device memory.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int MPIX_Query_cuda_support() { return 0; }
