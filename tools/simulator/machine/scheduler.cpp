#include "machine/scheduler.hpp"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>

#include "machine/access.hpp"
#include "machine/caller.hpp"
#include "machine/claims.hpp"
#include "machine/faults.hpp"
#include "machine/instructions.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

constexpr u32 longest_rest = 64;
// A loop that counts its polls never repeats a state, and yet may be waiting for another rank.
constexpr u64 polls_before_pause = 1024;

// Notices when the whole machine is back in a state that it has been in, by Brent's method.
class RepetitionWatch {
 public:
  bool has_repeated(const Scheduler::Clusters& clusters) {
    constexpr u64 rounds_between_looks = 64;
    if (++rounds_ % rounds_between_looks != 0) return false;
    state_ = 0;
    for (const auto& cluster : clusters) {
      for (const Block& block : cluster->blocks) mix(block);
    }
    if (state_ == saved_) return true;
    if (std::has_single_bit(rounds_)) saved_ = state_;
    return false;
  }

 private:
  void mix(const void* data, std::size_t bytes) {
    state_ = state_ * 31 + std::hash<std::string_view>{}({static_cast<const char*>(data), bytes});
  }

  void mix(const Block& block) {
    for (const auto& region : block.shared) {
      if (region) mix(region->bytes, region->size);
    }
    for (const Warp& warp : block.warps) {
      for (const Group& group : warp.groups) {
        const std::array place{group.pc, group.mask, group.frame->path};
        mix(&place, sizeof place);
        for (const Frame* frame = group.frame; frame != nullptr; frame = frame->caller) {
          mix(frame->registers.data(), frame->function->registers * sizeof(Lanes));
          mix(frame->bytes.data(), std::size_t{frame->function->frame_bytes} * warp_size);
        }
      }
    }
  }

  u64 rounds_ = 0;
  u64 state_ = 0;
  u64 saved_ = 0;
};

}  // namespace

Scheduler::Scheduler(Grid& grid)
    : grid_(grid),
      launch_(grid.launch),
      capacity_(grid.claims != nullptr ? 1 : resident_clusters(launch_)),
      warp_order_(grid.block_threads / warp_size) {}

Scheduler::~Scheduler() {
  for (const Clusters* clusters : {&running_, &idle_}) {
    for (const auto& cluster : *clusters) {
      for (const Block& block : cluster->blocks) {
        for (const auto& region : block.shared) {
          if (region) grid_.platform.memory.close(*region, grid_.observers);
        }
      }
    }
  }
}

void Scheduler::run(u64 first, u64 end) {
  next_ = first;
  end_ = end;
  std::iota(warp_order_.begin(), warp_order_.end(), 0);
  for (u32 i = 1; i < warp_order_.size(); ++i)
    std::swap(warp_order_[i], warp_order_[i - grid_.draw(i + 1)]);
  for (int count = grid_.random ? 3 : 2; count > 0; --count) admit();
  RepetitionWatch watch;
  for (u64 polls = 0; !running_.empty();) {
    const u64 progress = grid_.progress;
    run_round();
    require_budget();
    if (grid_.claims != nullptr) grid_.claims->require_hope();
    grid_.platform.progress.note(next_ - running_.size(),
                                 grid_.platform.sites.line(grid_.loop_site));
    const bool has_polled = std::exchange(grid_.has_polled, false);
    if (has_polled) {
      for (const auto& cluster : running_) cluster->rests = 0;
    }
    if (grid_.progress != progress || (has_polled && admit())) {
      watch = {};
    } else if (watch.has_repeated(running_)) {
      if (!admit() && !wait_for_other_ranks(grid_, has_polled)) report_endless_loop(has_polled);
      watch = {};
    } else if (has_polled && grid_.platform.symmetric && ++polls % polls_before_pause == 0) {
      grid_.platform.ranks->pause();
      watch = {};
    }
  }
}

bool Scheduler::admit() {
  if (next_ == end_ || running_.size() >= capacity_) return false;
  if (idle_.empty()) {
    idle_.push_back(std::make_unique<Cluster>());
    idle_.back()->id = running_.size();
    idle_.back()->blocks.resize(volume(launch_.cluster));
  }
  running_.push_back(std::move(idle_.back()));
  idle_.pop_back();
  start(*running_.back());
  return true;
}

void Scheduler::start(Cluster& cluster) {
  cluster.rests = next_ == 0 ? grid_.draw(2) * longest_rest : grid_.draw(4);
  cluster.pauses = 0;
  cluster.is_meeting = cluster.has_met = cluster.has_published = false;
  const Shape place = coordinates(next_++, clusters_of(launch_));
  for (u32 rank = 0; Block& block : cluster.blocks) {
    Shape position = coordinates(rank, launch_.cluster);
    for (std::size_t axis = 0; axis < position.size(); ++axis)
      position[axis] += place[axis] * launch_.cluster[axis];
    block.id = cluster.id * cluster.blocks.size() + rank;
    block.cluster = &cluster;
    block.rank = rank++;
    start(block, position);
  }
}

void Scheduler::start(Block& block, const Shape& position) {
  const u64 threads = volume(launch_.block);
  block.position = position;
  block.index = (u64{position[2]} * launch_.grid[1] + position[1]) * launch_.grid[0] + position[0];
  block.live_warps = all_lanes >> (warp_size - warp_order_.size());
  block.spare_registers = 0;
  block.incoming.clear();
  for (Barrier& barrier : block.barriers) {
    if (barrier.threads != 0) barrier = {};
  }
  for (const auto& region : block.shared) {
    if (region) reset_shared_region(*region);
  }
  block.warps.resize(warp_order_.size());
  for (u32 index = 0; Warp& warp : block.warps) {
    const u64 lanes = std::min<u64>(threads - index * warp_size, warp_size);
    warp.id = block.id * block.warps.size() + index;
    warp.restart(index++, all_lanes >> (warp_size - lanes));
  }
  notify(grid_.observers, &Observer::on_block_start, grid_, block);
  for (Warp& warp : block.warps) {
    Frame* frame = open_frame(grid_, *launch_.kernel->function);
    enter_frame({grid_, block, warp, frame, nullptr, warp.alive}, *frame);
    warp.groups.assign({Group{frame, 0, warp.alive}});
  }
}

// Returns whether it has more to do.
bool Scheduler::run_round(Cluster& cluster) {
  if (cluster.rests > 0 || cluster.pauses > 0) {
    --(cluster.pauses > 0 ? cluster.pauses : cluster.rests);
    ++grid_.progress;
    return true;
  }
  bool goes_on = false;
  for (Block& block : cluster.blocks) {
    bool has_run = false;
    for (const int index : warp_order_) {
      if (has_lane(block.live_warps, index)) has_run |= run_warp(grid_, block, block.warps[index]);
    }
    if (block.live_warps == 0) continue;
    has_run |= cluster.pauses > 0;
    // A block that is stuck behind frozen threads makes room: a later one may show the cause.
    if (!has_run && !grid_.deferred) report_deadlock(grid_, block);
    goes_on |= has_run;
  }
  return goes_on;
}

void Scheduler::run_round() {
  for (auto& cluster : running_) {
    if (run_round(*cluster)) continue;
    for (Block& block : cluster->blocks) {
      for (Warp& warp : block.warps) {
        for (const Group& group : warp.groups) unwind(Context{grid_, block, warp}.at(group));
      }
    }
    next_ < end_ ? start(*cluster) : idle_.push_back(std::move(cluster));
  }
  std::erase(running_, nullptr);
}

void Scheduler::report_timeout(const std::string& predicate, const std::string& advice,
                               bool is_over_budget) const {
  if (grid_.deferred) throw DeferredFinding{*grid_.deferred};
  const std::string thread = describe_thread(grid_.loop_thread, grid_.loop_block, launch_);
  Diagnostic finding =
      finding_at(grid_, grid_.loop_site, FindingKind::timeout, thread + ' ' + predicate, advice);
  finding.is_over_budget = is_over_budget;
  finding.culprits = {{grid_.work.tick, grid_.loop_block, grid_.loop_thread}};
  grid_.reporter.report(finding);
}

void Scheduler::require_budget() const {
  const u64 budget = grid_.platform.instruction_budget;
  if (budget == 0 || grid_.platform.warp_instructions + grid_.warp_instructions <= budget) return;
  report_timeout(format_text("is still running after {} warp instructions in all.", budget),
                 "Does every loop end? Check that its counter moves towards its bound, and that "
                 "each thread does only its own share of the work.",
                 true);
}

void Scheduler::report_endless_loop(bool has_polled) const {
  if (const auto stall = explain_stall(grid_, running_); stall && !grid_.deferred)
    grid_.reporter.report(*stall);
  if (!has_polled) {
    report_timeout("is in a loop that never ends: nothing changes from one iteration to the next.",
                   "Check that the loop's counter moves towards its bound.");
  }
  std::string advice = "Check that the flag is set, or the lock released, on every path.";
  if (next_ != end_) {
    advice = count_of((end_ - next_) * volume(launch_.cluster), "block") +
             " cannot start until others end. A block may wait only for blocks that have "
             "started, unless the launch is cooperative.";
  }
  report_timeout("waits in this loop for a change that no running thread will make.", advice);
}

}  // namespace warpcamp::sim
