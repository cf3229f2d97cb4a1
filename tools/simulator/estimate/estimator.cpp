#include "estimate/estimator.hpp"

#include <algorithm>

#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

// As warpcamp::Timer gives it.
constexpr double host_lead = 200e-6;
constexpr u64 small_allocation_bytes = 1 << 20;
// malloc gives larger pieces back to the system as soon as they are freed.
constexpr double most_reused_bytes = 32 << 20;

Limit greatest(const std::map<Limit, double>& times) {
  return std::ranges::max_element(times, {}, &std::pair<const Limit, double>::second)->first;
}

}  // namespace

Estimator::Estimator(Platform& platform, const Figures& figures, bool replaces_kernels)
    : platform_(platform), model_(figures), replaces_kernels_(replaces_kernels) {}

Estimator::Part& Estimator::part_named(const std::string& name) {
  const auto found = std::ranges::find(parts_, name, &Part::name);
  return found != parts_.end() ? *found : parts_.emplace_back(TimedPart{name});
}

void Estimator::time(const Launch& launch, const WorkPointer& work) try {
  const Demand& demand = sampler_.demand_of(launch, work);
  const DramUse dram = warm_arrays_.pass(demand.traffic);
  const auto [running, limit, share] = time_of(launch, demand, dram, model_);
  const double gap = work->early_clock   ? 0
                     : work->is_in_graph ? model_.node_seconds
                                         : model_.kernel_seconds;
  timeline_.run(*work, Timeline::Engine::kernels, gap + running, share * running / (gap + running));
  has_acted_on_results_ |= has_fetched_results_;

  Part& part = part_named(launch.kernel->short_name());
  part.is_kernel = true;
  ++part.count;
  part.seconds += gap + running;
  part.flops += demand.flops;
  part.tensor_flops += demand.tensor_flops;
  part.fp64_flops += demand.fp64_flops;
  part.flops_as_halves += demand.flops_as_halves;
  part.dram_bytes += dram.read + dram.written;
  part.limits[limit] += running;
  part.limits[Limit::launches] += gap;
  part.demands[&demand] += running;
  if (running <= part.longest) return;
  const Kernel& kernel = *launch.kernel;
  const Occupancy occupancy = kernel.occupancy(volume(launch.block), launch.dynamic_shared_bytes);
  part.longest = running;
  part.registers = kernel.usage.registers;
  part.spill_bytes = kernel.usage.spill_bytes;
  part.occupancy = occupancy.share;
  part.occupancy_limit = occupancy.limit;
} catch (const Declined& declined) {
  const std::string message =
      format_text("Kernel {} {}.", launch.kernel->short_name(), declined.reason);
  if (replaces_kernels_) platform_.reporter.report({FindingKind::unsupported, message});
  left_out_[launch.kernel] = {work, message};
}

double Estimator::seconds_between(Tick start, const Clock& before_start, Tick stop,
                                  const Clock& before_stop) {
  for (auto& [kernel, omission] : left_out_) {
    auto& [work, reason] = omission;
    if (reason.empty() || before_start.includes(work->tick) || !before_stop.includes(work->tick))
      continue;
    print_finding({name_of(FindingKind::unsupported), std::exchange(reason, {}),
                   "The time between the events leaves it out.", work->origin.user_line()},
                  "note");
  }
  return timeline_.time_of_event(stop, before_stop) - timeline_.time_of_event(start, before_start) +
         model_.timing_seconds;
}

// The pair of calls is paid for here. What is never freed is made once, before any timing.
void Estimator::on_free(const Region& region) {
  stand_ins_.on_free(region);
  const Allocation* memory = platform_.memory.find(region.base);
  if (memory == nullptr || memory->is_callers || memory->kind == Allocation::Kind::heap) return;
  const bool is_small = memory->size <= small_allocation_bytes || memory->is_from_pool;
  const double each = memory->kind == Allocation::Kind::managed ? model_.managed_byte_seconds
                      : memory->is_host_memory()                ? model_.pinned_byte_seconds
                                                                : model_.allocated_byte_seconds;
  timeline_.spend(Limit::allocations,
                  is_small ? model_.small_allocation_seconds
                           : model_.allocation_seconds + each * static_cast<double>(memory->size));
}

double Estimator::seconds_to_copy(const Work& copy) const {
  const auto [from, to] = copy.route;
  const auto bytes = static_cast<double>(copy.bytes);
  if (from >= 0 && to >= 0) return model_.kernel_seconds + bytes * model_.dram_copy_seconds;
  if (to >= 0)
    return model_.copy_seconds +
           bytes * (from == Route::pinned ? model_.upload_seconds : model_.pageable_upload_seconds);
  return model_.copy_seconds +
         bytes * (to == Route::pinned ? model_.download_seconds : model_.pageable_download_seconds);
}

void Estimator::on_submit(const WorkPointer& work) {
  // The host's own code is not followed. It is taken to go once through what it has fetched.
  if (work->route.to >= 0) {
    const double fresh = unread_bytes_ > most_reused_bytes ? model_.fresh_byte_seconds : 0;
    timeline_.spend(Limit::waits,
                    std::exchange(unread_bytes_, 0) * (model_.host_byte_seconds + fresh));
  }
  if (work->route.to == Route::pageable) unread_bytes_ += static_cast<double>(work->bytes);
  if (!work->is_in_graph) timeline_.spend(Limit::launches, model_.launch_seconds);
  timeline_.submit(work->tick);
  // The host itself copies pageable memory, piece by piece.
  if (work->route.from == Route::pageable || work->route.to == Route::pageable)
    timeline_.spend(Limit::copies, seconds_to_copy(*work));
}

void Estimator::on_capture(const Work&) {
  timeline_.spend(Limit::launches, model_.node_building_seconds);
}

void Estimator::on_graph_launch() {
  timeline_.spend(Limit::launches, model_.graph_seconds + model_.node_seconds);
}

void Estimator::on_transfer(const Transfer& transfer) {
  if (replaces_kernels_) stand_ins_.on_transfer(transfer);
  const Work& work = *transfer.work;
  if (transfer.effect != Transfer::Effect::writes || work.kind == Work::Kind::host) return;
  const auto [from, to] = work.route;
  const bool is_copy = work.kind == Work::Kind::copy;
  const auto bytes = static_cast<double>(transfer.rows.width * transfer.rows.count);
  const double seconds =
      is_copy ? seconds_to_copy(work) : model_.fill_seconds + bytes * model_.dram_write_seconds;
  using enum Timeline::Engine;
  timeline_.run(work, to < 0 ? downloads : from < 0 ? uploads : kernels, seconds);
  if (to >= 0)
    warm_arrays_.pass(
        {{transfer.allocation->base, {static_cast<double>(transfer.allocation->size), 0, bytes}}});
  has_fetched_results_ |= from >= 0 && to == Route::pageable;

  Part& part = part_named(!is_copy   ? "memsets"
                          : to < 0   ? "copies to the host"
                          : from < 0 ? "copies to the GPU"
                                     : "copies on the GPU");
  ++part.count;
  part.seconds += seconds;
  part.limits[Limit::copies] += seconds;
}

TimedPart Estimator::summary_of(Part part) const {
  constexpr std::size_t most_lines = 3;
  const Limit limit = greatest(part.limits);
  part.limit = name_of(limit);
  std::map<Site, double> lines;
  for (const auto& [demand, seconds] : part.demands) {
    double total = 0;
    for (const auto& [site, line] : demand->lines) total += blame(line, limit);
    for (const auto& [site, line] : demand->lines)
      lines[site] += total > 0 ? seconds * blame(line, limit) / total : 0;
  }
  const double running = part.seconds - part.limits[Limit::launches];
  for (const auto& [site, seconds] : lines) {
    if (site != unknown_site && seconds > 0.05 * running && limit <= Limit::too_few_blocks)
      part.lines.push_back({platform_.sites.line(site), seconds / running});
  }
  std::ranges::stable_sort(part.lines, std::greater{}, &TimedPart::Line::share);
  part.lines.resize(std::min(part.lines.size(), most_lines));
  return part;
}

void Estimator::on_take_activity(Activity& activity) {
  Estimate& estimate = activity.estimate.emplace(timeline_.seconds());
  estimate.rests_on_results = has_acted_on_results_;
  // While the GPU has nothing to do, the host is to blame.
  std::map<Limit, double> limits = {{Limit::launches, 0}};
  double idle = estimate.seconds;
  for (Part& part : std::exchange(parts_, {})) {
    for (const auto& [limit, seconds] : part.limits) limits[limit] += seconds;
    idle -= part.seconds;
    estimate.parts.push_back(summary_of(std::move(part)));
  }
  std::ranges::stable_sort(estimate.parts, std::greater{}, &TimedPart::seconds);
  timeline_.host_time.erase(Limit::copies);
  if (idle > 0 && !timeline_.host_time.empty()) limits[greatest(timeline_.host_time)] += idle;
  estimate.limit = name_of(greatest(limits));

  timeline_.restart(host_lead);
  warm_arrays_.clear();
  unread_bytes_ = 0;
  has_fetched_results_ = has_acted_on_results_ = false;
}

}  // namespace warpcamp::sim
