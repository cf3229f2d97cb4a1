#include "estimate/sampler.hpp"

#include <algorithm>
#include <numbers>
#include <set>

#include "machine/scheduler.hpp"
#include "machine/words.hpp"

namespace warpcamp::sim {
namespace {

constexpr u64 effort_in_launch = 2'000'000;
constexpr u64 effort_in_kernel = 6'000'000;
constexpr u64 effort_to_start = 4'000;
constexpr u64 most_samples = 96;

struct Fault {
  bool is_unsupported;
};

// Lets each block through a barrier of the whole grid, whose arrivals end by turning the top bit.
class LoneGridBarrier final : public Observer {
 public:
  void on_strong_write(const Context& context, const Lanes& addresses) override {
    const int lane = first_lane(context.mask);
    const u64 workspace = context.grid.workspace;
    if (context.instruction->op != Op::atomic || addresses[lane] != workspace + 4) return;
    write_word<u32>(context.grid.platform.memory.find(workspace)->bytes + 4,
                    context.output(0)[lane] ^ 1U << 31);
  }
};

bool has_instruction(const Launch& launch, auto matches) {
  return std::ranges::any_of(launch.kernel->function->code, matches);
}

class Sample {
 public:
  Sample(const Launch& launch, const WorkPointer& work, Tracer& tracer, Observer& keeper,
         u64 allowance)
      : launch_(launch), work_(work), tracer_(tracer), keeper_(keeper), allowance_(allowance) {
    restart();
    tracer_.on_kernel_start(*grid_, work_);
  }
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;

  ~Sample() {
    keeper_.on_kernel_end(*grid_);
    if (workspace_ != nullptr) grid_->platform.memory.release(*workspace_);
  }

  Demand run(u64 at_once) {
    // A block may wait for those before it, so then they all have to run.
    const bool polls =
        !launch_.is_cooperative && has_instruction(launch_, [](const Instruction& each) {
          return each.op == Op::load && each.space != Space::shared &&
                 (each.is_strong || each.is_volatile);
        });
    // Often the first block has extra work, and sometimes only the first few have any.
    Demand whole;
    u64 first = 0;
    for (const u64 end : {u64{1}, count_ / 256, count_ / 16, count_}) {
      if (end <= first || (polls && first != 0 && end != count_)) continue;
      whole.add(run_part(first, end, polls), 1);
      first = end;
    }
    double hottest = tracer_.requests.take_hottest(static_cast<double>(count_) /
                                                   static_cast<double>(tried_.size()));
    // Atomics compete with those of the blocks that run at the same time. Blocks that need not
    // queue make way for later ones, which about doubles their range.
    if (hottest > 0 && count_ > 4 * at_once && !polls) {
      tried_.clear();
      allowance_ = allowance_ / 2;
      run_part(count_ / 2, count_ / 2 + 2 * at_once, false, true);
      hottest = tracer_.requests.take_hottest(static_cast<double>(count_) /
                                              static_cast<double>(tried_.size()));
    }
    whole.load[Limit::global_atomics] = hottest;
    return whole;
  }

 private:
  void restart() {
    scheduler_.reset();
    grid_.emplace(Grid{.launch = launch_,
                       .work = *work_,
                       .reporter = reporter_,
                       .observers = {&tracer_, &keeper_},
                       .is_sample = true});
    if (launch_.is_cooperative) {
      if (workspace_ == nullptr) workspace_ = make_workspace(grid_->device);
      grid_->workspace = workspace_->base;
      grid_->observers.push_back(&barrier_);
    }
    scheduler_.emplace(*grid_);
  }

  // Stand-in data may lead a block astray. Another takes its place.
  std::optional<Demand> run_one(u64 index) try {
    scheduler_->run(index, index + 1);
    return tracer_.take_demand();
  } catch (const Fault& fault) {
    if (fault.is_unsupported)
      throw Declined{
          "allocates memory, launches a kernel or does something else that a sample cannot"};
    tracer_.take_demand();
    restart();
    return {};
  }

  Demand run_part(u64 first, u64 end, bool in_order, bool is_whole = false) {
    const u64 size = end - first;
    const double share = is_whole ? 1 : static_cast<double>(size) / static_cast<double>(count_);
    const u64 least = share > 0.5 && allowance_ != 0 ? 5 : 1;
    const auto most = static_cast<u64>(std::ceil(most_samples * std::max(share, 0.02)));
    const u64 until = tracer_.effort() + static_cast<u64>(share * static_cast<double>(allowance_));
    Demand sum;
    double done = 0;
    for (u64 i = 0; i < std::min(size, most) && (done < least || tracer_.effort() < until); ++i) {
      // Multiples of the golden ratio spread evenly, and fall in step with no row of the grid.
      const double place = std::fmod(0.45 + static_cast<double>(i) * std::numbers::phi, 1);
      u64 index = in_order ? i : static_cast<u64>(place * static_cast<double>(size));
      while (!tried_.insert(first + index).second) index = (index + 1) % size;
      if (const auto demand = run_one(first + index)) {
        sum.add(*demand, 1);
        ++done;
      }
    }
    if (done == 0 && share > 0.5)
      throw Declined{
          "fails when only a sample of the blocks has run, as it may if it needs what the others "
          "would have written"};
    Demand scaled;
    scaled.add(sum, static_cast<double>(size) / std::max(done, 1.0));
    return scaled;
  }

  const Launch& launch_;
  const WorkPointer& work_;
  Tracer& tracer_;
  Observer& keeper_;
  u64 allowance_;
  u64 count_ = volume(clusters_of(launch_));
  Reporter reporter_{.handler =
                         [](const Finding& finding) {
                           throw Fault{finding.kind == name_of(FindingKind::unsupported)};
                         },
                     .is_tentative = true};
  LoneGridBarrier barrier_;
  Allocation* workspace_ = nullptr;
  std::optional<Grid> grid_;
  std::optional<Scheduler> scheduler_;
  std::set<u64> tried_;
};

}  // namespace

const Demand& Sampler::demand_of(const Launch& launch, const WorkPointer& work) {
  Seen& seen = seen_[{launch.kernel, launch.grid, launch.block, launch.dynamic_shared_bytes}];
  if (const auto same = seen.by_arguments.find(launch.arguments); same != seen.by_arguments.end())
    return same->second;
  u64& spent = effort_[launch.kernel];
  if (seen.latest != nullptr && spent > effort_in_kernel / effort_.size()) return *seen.latest;

  const u64 before = tracer_.effort();
  const u64 allowance = spent == 0 ? effort_in_launch / effort_.size() : 0;
  const auto at_once =
      static_cast<u64>(Residence(launch, model_).room * model_.sm_count) / volume(launch.cluster);
  Demand demand = Sample(launch, work, tracer_, keeper_, allowance).run(at_once);
  spent += tracer_.effort() - before + effort_to_start;
  return *(seen.latest = &(seen.by_arguments[launch.arguments] = std::move(demand)));
}

}  // namespace warpcamp::sim
