#include "support/ranks.hpp"

#include <unistd.h>

#include <cerrno>
#include <utility>

#include "support/format.hpp"
#include "support/packing.hpp"

namespace warpcamp::sim {
namespace {

struct Turn {
  int idle_turns;
  std::size_t letter_bytes;
};

// `transfer` is read or write. The ring breaks only when another rank has ended, and said why.
void transfer_all(auto transfer, int descriptor, std::string& bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = transfer(descriptor, &bytes[done], bytes.size() - done);
    if (count == 0 || (count < 0 && errno != EINTR)) exit_now(1);
    done += std::max<ssize_t>(count, 0);
  }
}

}  // namespace

void Ranks::begin() {
  if (!has_turn_) take_turn();
  if (own() == 0) send_to_all(Topic::start, {});
  receive(0, Topic::start, [] { return Standstill{"has not started"}; });
}

void Ranks::end(const std::string& remark) {
  send_to_all(Topic::returned, {});
  const auto explain = [&] { return Standstill{"has returned" + remark}; };
  for (int rank = 0; rank < count(); ++rank) receive(rank, Topic::returned, explain);
  idle_turns_ = 0;
  give_turn();
}

void Ranks::send(int to, Topic topic, const Letter& letter) {
  idle_turns_ = 0;
  if (to == own()) return deliver(to, topic, letter);
  std::string content;
  pack(content, own());
  pack(content, topic);
  pack(content, letter.terms);
  pack(content, letter.data);
  pack(for_others_, to);
  pack(for_others_, content);
}

void Ranks::send_to_all(Topic topic, const Letter& letter) {
  for (int rank = 0; rank < count(); ++rank) send(rank, topic, letter);
}

void Ranks::pause() {
  idle_turns_ = 0;
  give_turn();
  take_turn();
}

Letter Ranks::receive(int from, Topic topic, const Explain& explain) {
  std::deque<Letter>& letters = inbox_[{from, topic}];
  wait_until([&] { return !letters.empty(); }, explain);
  Letter letter = std::move(letters.front());
  letters.pop_front();
  return letter;
}

void Ranks::wait_until(const std::function<bool()>& is_over, const Explain& explain) {
  while (!is_over()) {
    if (idle_turns_ > count() || count_letters(Topic::stuck) > 0) report_deadlock(explain());
    give_turn();
    take_turn();
  }
}

void Ranks::deliver(int from, Topic topic, Letter letter) {
  if (topic == Topic::puts) return on_put(letter);
  inbox_[{from, topic}].push_back(std::move(letter));
}

void Ranks::give_turn() {
  std::string bytes;
  pack(bytes, Turn{idle_turns_, for_others_.size()});
  bytes += std::exchange(for_others_, {});
  transfer_all(write, ring_.to_next, bytes);
  has_turn_ = false;
}

void Ranks::take_turn() {
  std::string bytes(sizeof(Turn), '\0');
  transfer_all(read, ring_.from_previous, bytes);
  std::string_view rest = bytes;
  const auto turn = unpack<Turn>(rest);
  bytes.resize(turn.letter_bytes);
  transfer_all(read, ring_.from_previous, bytes);
  has_turn_ = true;
  idle_turns_ = turn.idle_turns + 1;
  for (rest = bytes; !rest.empty();) {
    const auto to = unpack<int>(rest);
    const auto content = unpack<std::string>(rest);
    if (to != own()) {
      pack(for_others_, to);
      pack(for_others_, content);
      continue;
    }
    std::string_view parts = content;
    const auto from = unpack<int>(parts);
    const auto topic = unpack<Topic>(parts);
    deliver(from, topic, {unpack<std::string>(parts), unpack<std::string>(parts)});
  }
}

int Ranks::count_letters(Topic topic) {
  int letters = 0;
  for (int rank = 0; rank < count(); ++rank) letters += inbox_[{rank, topic}].size();
  return letters;
}

// All say where they stand, and the first that has not returned speaks for them.
void Ranks::report_deadlock(const Standstill& standstill) {
  const auto& [predicate, advice, where] = standstill;
  const std::string line = where.line > 0 ? format_text(", on line {}", where.line) : "";
  send_to_all(Topic::stuck, {format_text(" Rank {} {}{}.", own(), predicate, line), advice});
  for (;; give_turn(), take_turn()) {
    if (count_letters(Topic::stuck) < count()) continue;
    std::string message = "The ranks would wait for ever.";
    int speaker = -1;
    for (int rank = 0; rank < count(); ++rank) {
      const Letter& letter = inbox_[{rank, Topic::stuck}].front();
      message += letter.terms;
      if (speaker < 0 && !letter.data.empty()) speaker = rank;
    }
    if (speaker == own()) reporter_.report({FindingKind::timeout, message, advice, where});
  }
}

}  // namespace warpcamp::sim
