// Names the cure that fits a race, as far as what has happened points to one.
#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "machine/state.hpp"
#include "observers/races/access_history.hpp"
#include "observers/races/knowledge.hpp"

namespace warpcamp::sim {

enum class Distance { warp, block, launch, beyond };

/// Between two streams, or a stream and the host.
Diagnostic explain_race(const std::string& place, const Party& later, const Party& earlier);

/// For an access that does not wait for an asynchronous one of that kind.
const char* advice_to_wait(Knowledge::Level level);

/// What one launch has done that may explain a race among its threads.
class Clues {
 public:
  /// Blocks go by their index, and `clock` is the block's own.
  void note_signal(const Context& context, u64 word, u32 clock);
  void note_poll(const Context& context, u64 word);
  void note_copy(Site site) { copy_sites_.insert(site); }
  void note_mbarrier() { uses_mbarriers_ = true; }
  void start_block(const Block& block) { polled_.erase(block.id); }

  /// `starts_copy` says that `now` is a cp.async, and not its landing.
  std::string advice_for(const Context& context, const Stamp& earlier, u64 earlier_block,
                         const Stamp& now, Distance distance, bool starts_copy) const;

 private:
  struct Signal {
    u64 word;
    u32 clock;
    Site site;
  };

  std::unordered_map<u64, Signal> signals_;                  // Each block's last strong write.
  std::unordered_map<u32, std::unordered_set<u64>> polled_;  // By Block::id.
  std::set<Site> copy_sites_;
  bool uses_mbarriers_ = false;
};

}  // namespace warpcamp::sim
