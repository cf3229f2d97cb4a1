// Simulators in several processes, one for each rank. They take turns: one runs until it has to
// wait, and then hands the turn and all letters to the next. So every run goes the same way, and a
// round in which nobody sends anything proves a deadlock.
#pragma once

#include <deque>

#include "support/report.hpp"

namespace warpcamp::sim {

/// Letters from one rank on one topic arrive in the order in which they were sent.
enum class Topic : u8 { start, returned, stuck, sends, receives, collectives, puts };

struct Letter {
  std::string terms;  ///< in words, what both sides have to agree on
  std::string data;
};

/// What a rank is waiting for.
struct Standstill {
  std::string predicate;  ///< "waits in ncclRecv for rank 1"
  std::string advice;
  SourceLine where;
};

class Ranks {
 public:
  /// Is called only in a deadlock, as looking up a line of host code is slow.
  using Explain = std::function<Standstill()>;

  Ranks(const Ring& ring, Reporter& reporter) : ring_(ring), reporter_(reporter) {}

  int own() const { return ring_.rank; }
  int count() const { return ring_.ranks; }

  /// Returns when it is this rank's turn. Rank 0 has the first.
  void begin();
  /// Returns when all have come here. `remark` goes after "has returned" if they never do.
  void end(const std::string& remark);

  void send(int to, Topic topic, const Letter& letter);
  void send_to_all(Topic topic, const Letter& letter);  ///< this one included

  /// Lets the others run, although this rank might get on without them.
  void pause();

  // These let the others run meanwhile, and report a deadlock.
  Letter receive(int from, Topic topic, const Explain& explain);
  void wait_until(const std::function<bool()>& is_over, const Explain& explain);

  /// Takes each letter about puts as it comes. Nobody has to ask for those.
  std::function<void(const Letter&)> on_put;

 private:
  void deliver(int from, Topic topic, Letter letter);
  void give_turn();
  void take_turn();
  int count_letters(Topic topic);
  [[noreturn]] void report_deadlock(const Standstill& standstill);

  Ring ring_;
  Reporter& reporter_;
  bool has_turn_ = ring_.rank == 0;
  int idle_turns_ = 0;  // Those in a row, the present one included, in which nothing was sent.
  std::string for_others_;
  std::map<std::pair<int, Topic>, std::deque<Letter>> inbox_;
};

}  // namespace warpcamp::sim
