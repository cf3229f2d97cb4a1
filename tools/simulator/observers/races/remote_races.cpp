// Races between another rank's puts and this one's own use of its symmetric memory. Whichever of
// the two comes second must know of the first.
#include "observers/races/remote_ordering.hpp"
#include "support/packing.hpp"

namespace warpcamp::sim {
namespace {

class RemoteRaces final : public RemoteOrdering {
 public:
  explicit RemoteRaces(Platform& platform) : RemoteOrdering(platform), platform_(platform) {}

  bool on_kernel_start(const Grid& grid, const WorkPointer& work) override {
    return platform_.symmetric && RemoteOrdering::on_kernel_start(grid, work);
  }

  void on_free(const Region& region) override {
    if (!is_symmetric(&region)) return;
    words_.erase(region);
    if (platform_.symmetric->size() == 1) forget_facts();
  }

  void on_access(const Context& context, const Access& access) override {
    const Region* array = access.span.region;
    if (!is_symmetric(array) || context.instruction->may_be_dropped) return;
    const bool writes = access.use != Use::load;
    if (!writes && (context.instruction->is_volatile || context.instruction->is_strong)) return;
    const Facts known = known_to(context);
    for (const int lane : LanesOf{access.span.lanes}) {
      use(*array, {access.addresses[lane] - array->base, u64(access.bytes) * access.values},
          {moment_at(context, lane), writes}, known);
    }
  }

  void on_transfer(const Transfer& transfer) override {
    const auto& [work, effect, array, rows, source] = transfer;
    if (!is_symmetric(array) || effect == Transfer::Effect::frees) return;
    const Facts known = known_to(*work);
    for (u64 row = 0; row < rows.count; ++row)
      use(*array, {rows.row(row), rows.width}, {{work}, effect != Transfer::Effect::reads}, known);
  }

  void on_put(const Context& context, int lane, const Put& put, std::string& note) override {
    Facts known = known_to(context);
    if (put.kind != Put::Kind::data || put.to == put.from) known.add(name(past_at(context)));
    const SourceLine where = context.grid.line_of(context.site());
    const u64 address = platform_.symmetric->array(put.array).base + put.offset;
    pack(note, name_put(moment_at(context, lane), put.to, address));
    pack(note, where.file);
    pack(note, where.line);
    note += known.bits();
  }

  void on_put_landing(const Allocation& array, const Put& put, std::string_view note) override {
    Landing landing{put, unpack<u32>(note)};
    const auto file = unpack<std::string>(note);
    landing.site = platform_.sites.intern(file, unpack<int>(note));
    Facts known(note);
    const u8 bytes = bytes_of_word(put.offset / word_bytes, {put.offset, put.bytes});
    Word& word = words_[array][put.offset / word_bytes];
    for (const Usage& usage : word.usages) {
      if ((usage.bytes & bytes) != 0 && !is_known_to_be_over(usage.moment, known))
        report(array, landing, usage, false);
    }
    std::erase_if(word.usages, [&](const Usage& usage) { return (usage.bytes & ~bytes) == 0; });
    if (put.kind == Put::Kind::data) {
      replace_data(array, word, landing, known);
    } else {
      landing.value_before = value_in(array, put.offset);
      known.add(landing.fact);
      landing.brings = std::move(known);
    }
    word.landings.push_back(std::move(landing));
  }

  // Later signals may have landed too, but only by luck. So the waiter learns from no more of them
  // than it takes to end the wait.
  void on_signal_seen(const Context& context, u64 address, const Condition& condition) override {
    const Allocation& array = *platform_.memory.find(address);
    const auto& landings = words_[array][(address - array.base) / word_bytes].landings;
    const Facts known = known_to(context);
    auto next = std::find_if(landings.rbegin(), landings.rend(), [&](const Landing& landing) {
                  return known.has(landing.fact);
                }).base();
    Facts news;
    for (; next != landings.end() && !condition.holds_for(next->value_before); ++next)
      news.join(next->brings);
    if (!news.bits().empty()) learn(context, std::move(news));
  }

 private:
  static constexpr u64 word_bytes = 8;

  struct Usage {
    Moment moment;
    bool writes;
    u8 bytes = 0;  // One bit for each of the word's.
  };

  struct Landing {
    Put put;
    u32 fact;
    Site site = unknown_site;
    // Of a signal.
    u64 value_before = 0;
    Facts brings;
  };

  struct Word {
    std::vector<Usage> usages;  // Since the last landing.
    std::vector<Landing> landings;
  };

  bool is_symmetric(const Region* region) const {
    return platform_.symmetric && platform_.symmetric->number_of(region);
  }

  static u8 bytes_of_word(u64 index, const Rows& range) {
    u8 bytes = 0;
    for (u64 byte = 0; byte < word_bytes; ++byte)
      bytes |= (index * word_bytes + byte - range.start < range.width ? 1 : 0) << byte;
    return bytes;
  }

  static u8 bytes_of(const Put& put) {
    return bytes_of_word(put.offset / word_bytes, {put.offset, put.bytes});
  }

  void use(const Region& array, const Rows& range, Usage usage, const Facts& known) {
    for (u64 index = range.start / word_bytes; index * word_bytes < range.end(); ++index) {
      Word& word = words_[array][index];
      usage.bytes = bytes_of_word(index, range);
      for (const Landing& landing : word.landings) {
        if ((bytes_of(landing.put) & usage.bytes) != 0 && !known.has(landing.fact))
          report(array, landing, usage, true);
      }
      if (usage.writes && usage.bytes == UINT8_MAX) word.landings.clear();
      word.usages.push_back(usage);
    }
  }

  void replace_data(const Allocation& array, Word& word, const Landing& later, const Facts& known) {
    std::erase_if(word.landings, [&](const Landing& earlier) {
      if ((bytes_of(earlier.put) & bytes_of(later.put)) == 0) return false;
      if (known.has(earlier.fact)) return true;
      if (earlier.put.value == later.put.value) return false;
      const SourceLine other = platform_.sites.line(earlier.site);
      platform_.reporter.report(
          {FindingKind::race,
           format_text("{} writes {}, and may land before {} does.", describe_put(later),
                       place_of(array, later), describe_put(earlier)),
           "Puts land in any order, and a PE may be far ahead of another. Before a place is used "
           "again, wait for a signal that says that its owner has done with it.",
           platform_.sites.line(later.site), other});
    });
  }

  static std::string place_of(const Region& array, const Landing& landing) {
    return describe(array, array.base + landing.put.offset);
  }

  std::string describe_put(const Landing& landing) const {
    return format_text("PE {}'s {} on line {}", landing.put.from,
                       landing.put.kind == Put::Kind::data ? "put" : "signal",
                       platform_.sites.line(landing.site).line);
  }

  [[noreturn]] void report(const Region& array, const Landing& landing, const Usage& usage,
                           bool has_landed) const {
    const Work& work = *usage.moment.work;
    SourceLine where = platform_.line_of(work, usage.moment.site);
    if (!where.file.ends_with(".cu")) where = work.origin.main_line();
    const std::string user = format_text("{} {} {}", work.name, usage.writes ? "writes" : "reads",
                                         place_of(array, landing));
    platform_.reporter.report(
        {FindingKind::race,
         format_text("Here {}, {} writes it, and nothing orders the two.", user,
                     describe_put(landing)),
         has_landed ? "Wait for a signal that vouches for the put: one that is sent with it, or "
                      "after it and nvshmem_fence. Check the value that is waited for, and that "
                      "other threads wait for the one that waits."
                    : "If this is to see the put, it must first wait for a signal that is sent "
                      "with it, and for the right value. If it is to come before the put, the "
                      "sender must first wait for a signal that is sent after this.",
         where, platform_.sites.line(landing.site)});
  }

  Platform& platform_;
  Shadow<std::unordered_map<u64, Word>> words_;
};

}  // namespace

std::unique_ptr<Observer> observe_remote_races(Platform& platform) {
  return std::make_unique<RemoteRaces>(platform);
}

}  // namespace warpcamp::sim
