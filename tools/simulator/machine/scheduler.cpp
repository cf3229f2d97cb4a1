// Runs a grid. Blocks start in ascending order, as look-back algorithms need, and a few at a time;
// more are let in, up to what the device holds, only when those that run are waiting for something.
// With a seed each sits out some rounds first, so that later blocks overtake earlier ones.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <string_view>
#include <utility>

#include "machine/access.hpp"
#include "machine/faults.hpp"
#include "machine/instructions.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

using Blocks = std::vector<std::unique_ptr<Block>>;

constexpr u32 longest_rest = 64;

// Notices when the whole machine is back in a state that it has been in, by Brent's method.
class RepetitionWatch {
 public:
  bool has_repeated(const Blocks& blocks) {
    constexpr u64 rounds_between_looks = 64;
    if (++rounds_ % rounds_between_looks != 0) return false;
    const u64 state = fingerprint(blocks);
    if (state == saved_) return true;
    if (std::has_single_bit(rounds_)) saved_ = state;
    return false;
  }

 private:
  static u64 fingerprint(const Blocks& blocks) {
    u64 hash = 0;
    const auto mix = [&](const void* data, std::size_t bytes) {
      hash = hash * 31 + std::hash<std::string_view>{}({static_cast<const char*>(data), bytes});
    };
    for (const auto& block : blocks) {
      for (const auto& region : block->shared) {
        if (region) mix(region->bytes, region->size);
      }
      for (const Warp& warp : block->warps) {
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
    return hash;
  }

  u64 rounds_ = 0;
  u64 saved_ = 0;
};

class Scheduler {
 public:
  explicit Scheduler(Grid& grid)
      : grid_(grid), launch_(grid.launch), warp_order_(grid.block_threads / warp_size) {
    const int per_sm =
        launch_.kernel->blocks_per_sm(volume(launch_.block), launch_.dynamic_shared_bytes);
    capacity_ = per_sm * grid.device.description.sm_count;
    std::iota(warp_order_.begin(), warp_order_.end(), 0);
    for (u32 i = 1; i < warp_order_.size(); ++i)
      std::swap(warp_order_[i], warp_order_[i - grid.draw(i + 1)]);
  }

  void run() {
    for (int count = grid_.random ? 3 : 2; count > 0; --count) admit();
    RepetitionWatch watch;
    while (!blocks_.empty()) {
      const u64 progress = grid_.progress;
      run_round();
      require_budget();
      const bool has_polled = std::exchange(grid_.has_polled, false);
      if (has_polled) std::ranges::fill(rests_, 0);
      if (grid_.progress != progress || (has_polled && admit())) {
        watch = {};
      } else if (watch.has_repeated(blocks_)) {
        if (!admit()) report_endless_loop(has_polled);
        watch = {};
      }
    }
  }

 private:
  bool admit() {
    if (next_block_ == volume(launch_.grid) || blocks_.size() >= capacity_) return false;
    Block& block = *blocks_.emplace_back(std::make_unique<Block>());
    block.id = blocks_.size() - 1;  // None is removed while any is still to start.
    rests_.push_back(0);
    start(block);
    return true;
  }

  void start(Block& block) {
    const u64 threads = volume(launch_.block);
    block.index = next_block_++;
    block.position = coordinates(block.index, launch_.grid);
    rests_[block.id] = block.index == 0 ? grid_.draw(2) * longest_rest : grid_.draw(4);
    block.live_warps = all_lanes >> (warp_size - warp_order_.size());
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

  void run_round() {
    for (auto& block : blocks_) {
      if (u32& rest = rests_[block->id]; rest > 0) {
        --rest;
        ++grid_.progress;
        continue;
      }
      bool has_run = false;
      for (const int index : warp_order_) {
        if (has_lane(block->live_warps, index))
          has_run |= run_warp(grid_, *block, block->warps[index]);
      }
      if (has_run && block->live_warps != 0) continue;
      // A block that is stuck behind frozen threads makes room: a later one may show the cause.
      if (block->live_warps != 0 && !grid_.deferred) report_deadlock(grid_, *block);
      for (Warp& warp : block->warps) {
        for (const Group& group : warp.groups) unwind(Context{grid_, *block, warp}.at(group));
      }
      if (next_block_ < volume(launch_.grid)) {
        start(*block);
        continue;
      }
      for (const auto& region : block->shared) {
        if (region) grid_.platform.memory.close(*region);
      }
      block.reset();
    }
    std::erase(blocks_, nullptr);
  }

  [[noreturn]] void report_timeout(const std::string& predicate, const std::string& advice,
                                   bool is_over_budget = false) const {
    if (grid_.deferred) throw DeferredFinding{*grid_.deferred};
    const std::string thread = describe_thread(grid_.loop_thread, grid_.loop_block, launch_);
    Diagnostic finding =
        finding_at(grid_, grid_.loop_site, FindingKind::timeout, thread + ' ' + predicate, advice);
    finding.is_over_budget = is_over_budget;
    grid_.platform.reporter.report(finding);
  }

  void require_budget() const {
    const u64 budget = grid_.platform.instruction_budget;
    if (budget == 0 || grid_.platform.warp_instructions <= budget) return;
    report_timeout(format_text("is still running after {} warp instructions in all.", budget),
                   "Does every loop end? Check that its counter moves towards its bound, and that "
                   "each thread does only its own share of the work.",
                   true);
  }

  [[noreturn]] void report_endless_loop(bool has_polled) const {
    if (!has_polled) {
      report_timeout(
          "is in a loop that never ends: nothing changes from one iteration to the next.",
          "Check that the loop's counter moves towards its bound.");
    }
    std::string advice = "Check that the flag is set, or the lock released, on every path.";
    if (const u64 unstarted = volume(launch_.grid) - next_block_; unstarted != 0) {
      advice = count_of(unstarted, "block") +
               " cannot start until others end. A block may wait only for blocks that have "
               "started, unless the launch is cooperative.";
    }
    report_timeout("waits in this loop for a change that no running thread will make.", advice);
  }

  Grid& grid_;
  const Launch& launch_;
  std::size_t capacity_;
  std::vector<int> warp_order_;
  Blocks blocks_;
  std::vector<u32> rests_;  // The rounds that each has yet to sit out, by Block::id.
  u64 next_block_ = 0;
};

// What cooperative groups expect of the driver: the workspace's size, and a barrier's counter.
Allocation* make_workspace(Device& device) {
  constexpr u32 bytes = 8;
  Allocation* workspace = device.allocate(Allocation::Kind::managed, bytes, "the grid's barrier");
  if (workspace == nullptr) {
    device.platform.reporter.report_unsupported("a cooperative launch with no memory left");
  }
  std::memcpy(workspace->bytes, &bytes, sizeof bytes);
  return workspace;
}

}  // namespace

std::vector<const Allocation*> host_memory_of(const Launch& launch) {
  Program& program = *launch.kernel->program;
  std::vector<u64> pointers(launch.arguments.size() / sizeof(u64));
  std::copy_n(launch.arguments.begin(), pointers.size() * sizeof(u64),
              reinterpret_cast<u8*>(pointers.data()));
  std::ranges::copy(program.managed_variables(), std::back_inserter(pointers));
  std::vector<const Allocation*> arrays;
  for (const u64 pointer : pointers) {
    const Allocation* array = program.device().platform.memory.find(pointer);
    if (array != nullptr && array->host_can_access() && std::ranges::count(arrays, array) == 0)
      arrays.push_back(array);
  }
  return arrays;
}

void run_kernel(const Launch& launch, const WorkPointer& work) {
  Device& device = launch.kernel->program->device();
  Platform& platform = device.platform;
  Grid grid{launch, *work, device, platform,
            static_cast<u32>(round_up(volume(launch.block), warp_size))};
  if (platform.seed != 0) {
    std::seed_seq seeds{platform.seed, platform.seed >> 32, platform.launches++};
    grid.random.emplace(seeds);
  }
  for (Observer* observer : platform.observers) {
    if (observer->on_kernel_start(grid, work)) grid.observers.push_back(observer);
  }
  Allocation* workspace = launch.is_cooperative ? make_workspace(device) : nullptr;
  if (workspace != nullptr) grid.workspace = workspace->base;
  Scheduler(grid).run();
  if (workspace != nullptr) platform.memory.release(*workspace);
  notify(platform.observers, &Observer::on_kernel_end, grid);
  if (grid.deferred) throw DeferredFinding{*grid.deferred};
}

}  // namespace warpcamp::sim
