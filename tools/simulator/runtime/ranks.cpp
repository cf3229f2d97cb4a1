#include "runtime/ranks.hpp"

namespace warpcamp::sim {

void join_ranks(const Ring& ring) { runtime().platform.ranks.emplace(ring, reporter()); }

void begin_turns() {
  const auto lock = runtime().enter();
  ranks().begin();
}

void end_turns() {
  const auto lock = runtime().enter();
  require_no_open_group();
  queue().flush();
  const auto& failed = runtime().failed_calls;
  if (failed.empty()) return ranks().end("");
  const std::string& error = failed.front().finding.message;
  ranks().end(" after an error: " + error.substr(0, error.size() - 1));
}

void library_call(const std::function<void()>& body, const char* name) {
  const auto run = [&] {
    if (!runtime().platform.ranks) report_unsupported_call(name);
    try {
      body();
    } catch (const ApiError& error) {
      reporter().report({FindingKind::api_error, format_text("{} fails: {}.", name, error.message),
                         error.advice, call_site().user_line()});
    }
  };
  api(run, FindingKind::api_error, name);
}

std::vector<Letter> collect_from_all(const std::string& terms, const HostTrace& origin) {
  constexpr const char* advice =
      "Every rank has to make the same collective calls, in the same order and with the same "
      "sizes.";
  std::vector<Letter> letters;
  for (int rank = 0; rank < ranks().count(); ++rank) {
    const Letter& letter = letters.emplace_back(ranks().receive(rank, Topic::collectives, [&] {
      const std::string name = terms.substr(0, terms.find(' '));
      return Standstill{format_text("waits in {} for rank {}", name, rank), advice,
                        origin.user_line()};
    }));
    if (letter.terms == terms) continue;
    reporter().report(
        {FindingKind::api_error,
         format_text("This rank calls {}, where rank {} calls {}.", terms, rank, letter.terms),
         advice, origin.user_line()});
  }
  return letters;
}

std::vector<Letter> meet_all(const Letter& letter) {
  queue().flush();  // A GPU would work on meanwhile, and the others may need that.
  ranks().send_to_all(Topic::collectives, letter);
  return collect_from_all(letter.terms, call_site());
}

}  // namespace warpcamp::sim
