// Happens-before across ranks. What one can know of another is a set of numbered facts, of two
// kinds: that a put has landed, and that a rank has come to some point. A signal or a barrier
// carries all that its sender knows. Within a rank, facts spread as other knowledge does.
#pragma once

#include "observers/races/asynchronous_ordering.hpp"
#include "observers/races/facts.hpp"

namespace warpcamp::sim {

/// When this rank did something.
struct Moment {
  WorkPointer work;
  Site site = unknown_site;
  u32 clock = 0;
  u32 block = 0;  ///< its first thread, as in Stamp::thread; 0 outside a kernel
  u32 thread = 0;
};

/// All that is ordered before a point on this rank.
struct Past {
  WorkPointer work;
  Knowledge threads;

  bool includes(const Moment& moment) const {
    using enum Knowledge::Level;
    if (moment.work != work) return work->clock.includes(moment.work->tick);
    return threads.covers(block, moment.block, moment.clock) ||
           threads.covers(warp, moment.thread - moment.thread % warp_size, moment.clock) ||
           threads.covers(thread, moment.thread, moment.clock);
  }
};

class RemoteOrdering : public AsynchronousOrdering {
 public:
  explicit RemoteOrdering(Platform& platform)
      : AsynchronousOrdering(platform), ranks_(*platform.ranks) {}

  bool on_kernel_start(const Grid& grid, const WorkPointer& work) override {
    running_ = work;
    lessons_.clear();
    known_at_start_ = known_to(*work);
    return Ordering::on_kernel_start(grid, work);
  }

  void on_kernel_end(const Grid& grid) override {
    if (lessons_.empty()) return;
    Facts& all = learnt_.emplace_back(grid.work.tick, Facts{}).second;
    for (const Facts& lesson : std::exchange(lessons_, {})) all.join(lesson);
  }

  void on_puts_complete(const Context& context, const PutFilter& covers) override {
    learn(context, completed_by(past_at(context), covers));
  }

  void on_ranks_meeting(const WorkPointer& work, std::string& note) override {
    const Past past{work};
    Facts facts = known_to(*work);
    facts.join(completed_by(past, [](int, u64) { return true; }));
    facts.add(name(past));
    note = facts.bits();
  }

  void on_ranks_met(const WorkPointer& work, std::string_view note) override {
    learnt_.emplace_back(work->tick, Facts(note));
  }

 protected:
  Moment moment_at(const Context& context, int lane) {
    const BlockOrder& block = blocks[context.block];
    return {running_, context.site(), block.clock, block.first_thread,
            block.first_thread + context.thread_in_block(lane)};
  }

  Past past_at(const Context& context) {
    return {running_, past_of(blocks[context.block], context, context.mask)};
  }

  /// The fact that this rank has come so far.
  u32 name(const Past& past) { return pasts_.emplace_back(new_fact(), past).first; }

  /// The fact that this put has landed, which nobody knows yet.
  u32 name_put(const Moment& moment, int pe, u64 address) {
    return puts_.emplace_back(new_fact(), moment, pe, address).fact;
  }

  bool is_known_to_be_over(const Moment& moment, const Facts& facts) const {
    return std::any_of(pasts_.rbegin(), pasts_.rend(), [&](const auto& named) {
      return facts.has(named.first) && named.second.includes(moment);
    });
  }

  Facts known_to(const Work& work) const {
    Facts facts;
    for (const auto& [tick, more] : learnt_) {
      if (work.clock.includes(tick)) facts.join(more);
    }
    return facts;
  }

  Facts known_to(const Context& context) {
    Facts facts = known_at_start_;
    for (u32 number = 0; number < lessons_.size(); ++number) {
      if (order_of(context).acquired.covers(Level::remote, number, 0)) facts.join(lessons_[number]);
    }
    return facts;
  }

  void learn(const Context& context, Facts facts) {
    order_of(context).learn({Level::remote, static_cast<u32>(lessons_.size()), 1});
    lessons_.push_back(std::move(facts));
  }

  /// All ranks do this at the same barrier, so the numbers can start again.
  void forget_facts() {
    facts_named_ = 0;
    pasts_.clear();
    puts_.clear();
    learnt_.clear();
  }

 private:
  struct OwnPut {
    u32 fact;
    Moment moment;
    int pe;
    u64 address;
  };

  u32 new_fact() { return facts_named_++ * ranks_.count() + ranks_.own(); }

  Facts completed_by(const Past& past, const PutFilter& covers) const {
    Facts facts;
    for (const OwnPut& put : puts_) {
      if (covers(put.pe, put.address) && past.includes(put.moment)) facts.add(put.fact);
    }
    return facts;
  }

  const Ranks& ranks_;
  u32 facts_named_ = 0;
  std::vector<std::pair<u32, Past>> pasts_;
  std::vector<OwnPut> puts_;
  std::vector<std::pair<Tick, Facts>> learnt_;  // By the end of that work.

  // Of the running kernel.
  WorkPointer running_;
  Facts known_at_start_;
  std::vector<Facts> lessons_;
};

}  // namespace warpcamp::sim
