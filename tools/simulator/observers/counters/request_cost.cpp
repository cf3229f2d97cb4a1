#include "observers/counters/request_cost.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "machine/state.hpp"
#include "memory/windows.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

constexpr int banks = 32;
constexpr int bank_bytes = 4;
constexpr std::size_t rows_drawn = 8;

// The distinct values of address / unit, in order.
class Units {
 public:
  Units(const Request& request, Mask lanes, int unit) {
    const int shift = std::countr_zero(static_cast<unsigned>(unit));
    for (const int lane : LanesOf{lanes}) values_[count_++] = request.addresses[lane] >> shift;
    const auto end = values_.begin() + count_;
    if (!std::is_sorted(values_.begin(), end)) std::sort(values_.begin(), end);
    count_ = std::unique(values_.begin(), end) - values_.begin();
  }

  std::span<const u64> all() const { return {values_.data(), count_}; }

 private:
  Lanes values_;
  std::size_t count_ = 0;
};

bool shares_with_neighbour(const Request& request, int distance) {
  for (const int lane : LanesOf{request.lanes}) {
    const int neighbour = lane ^ distance;
    if (has_lane(request.lanes, neighbour) &&
        request.addresses[neighbour] != request.addresses[lane]) {
      return false;
    }
  }
  return true;
}

// Wide accesses are served half or a quarter of a warp at a time. Twice as many lanes load together
// if they come in pairs that want the same address.
int lanes_per_phase(const Request& request) {
  if (request.bytes <= bank_bytes) return warp_size;
  const bool are_paired = request.use == Use::load &&
                          (shares_with_neighbour(request, 1) || shares_with_neighbour(request, 2));
  return banks * bank_bytes / request.bytes * (are_paired ? 2 : 1);
}

template <class Visitor>
void for_each_phase(const Request& request, Visitor visit) {
  const int width = lanes_per_phase(request);
  for (int first = 0; first < warp_size; first += width) {
    if (const Mask lanes = request.lanes & all_lanes >> (warp_size - width) << first) visit(lanes);
  }
}

// An aligned access takes a whole group of neighbouring banks, so its first bank stands for all.
using BankLoads = std::array<u32, banks>;

BankLoads bank_loads(const Request& request, Mask lanes) {
  BankLoads loads{};
  const Units words(request, lanes, bank_bytes);
  for (const u64 word : words.all()) ++loads[word % banks];
  return loads;
}

// Nearly every request has none, and this shows it without sorting.
bool has_conflict(const Request& request, Mask lanes) {
  std::array<u64, banks> words{};  // No shared address is 0.
  for (const int lane : LanesOf{lanes}) {
    const u64 word = request.addresses[lane] / bank_bytes;
    const u64 earlier = std::exchange(words[word % banks], word);
    if (earlier != 0 && earlier != word) return true;
  }
  return false;
}

std::string name_lanes(Mask lanes) {
  return format_text("{} {}", std::has_single_bit(lanes) ? "lane" : "lanes", list_of_lanes(lanes));
}

}  // namespace

Cost global_cost(const Request& request) {
  const std::size_t bytes =
      Units(request, request.lanes, request.bytes).all().size() * request.bytes;
  return {Units(request, request.lanes, sector_bytes).all().size(),
          round_up(bytes, sector_bytes) / sector_bytes};
}

Cost shared_cost(const Request& request) {
  Cost cost;
  for_each_phase(request, [&](Mask lanes) {
    cost.actual += has_conflict(request, lanes) ? std::ranges::max(bank_loads(request, lanes)) : 1;
    ++cost.ideal;
  });
  return cost;
}

std::vector<s64> offsets_of(const Request& request) {
  std::vector<s64> offsets(warp_size, -1);
  const Units rows(request, request.lanes, banks * bank_bytes);
  for (const int lane : LanesOf{request.lanes})
    offsets[lane] = static_cast<s64>(request.addresses[lane] - rows.all()[0] * banks * bank_bytes);
  return offsets;
}

std::string draw_sectors(const Request& request) {
  const Units units(request, request.lanes, sector_bytes);
  const std::span<const u64> sectors = units.all();
  std::string picture;
  for (const u64 sector : sectors.first(std::min(sectors.size(), rows_drawn))) {
    std::string bytes(sector_bytes, '.');
    Mask lanes = 0;
    for (const int lane : LanesOf{request.lanes}) {
      if (request.addresses[lane] / sector_bytes != sector) continue;
      lanes |= lane_bit(lane);
      std::fill_n(bytes.begin() + request.addresses[lane] % sector_bytes, request.bytes, '#');
    }
    picture +=
        format_text("sector +{:<6} |{}| {}\n", sector - sectors[0], bytes, name_lanes(lanes));
  }
  if (sectors.size() > rows_drawn)
    picture += format_text("and {} more\n", sectors.size() - rows_drawn);
  return picture + "Each row is 32 bytes that are moved; # marks those that the warp asked for.";
}

std::string draw_banks(const Request& request) {
  Mask worst = 0;
  BankLoads loads{};
  for_each_phase(request, [&](Mask lanes) {
    const BankLoads found = bank_loads(request, lanes);
    if (std::ranges::max(found) <= std::ranges::max(loads)) return;
    worst = lanes;
    loads = found;
  });
  std::string picture;
  std::size_t used = 0;
  for (u64 bank = 0; bank < banks; ++bank) {
    if (loads[bank] == 0 || ++used > rows_drawn) continue;
    Mask lanes = 0;
    for (const int lane : LanesOf{worst}) {
      if (request.addresses[lane] / bank_bytes % banks == bank) lanes |= lane_bit(lane);
    }
    picture += format_text("bank {:<2} |{:<{}}| {}\n", bank, std::string(loads[bank], '#'),
                           std::ranges::max(loads), name_lanes(lanes));
  }
  if (used > rows_drawn) picture += format_text("and {} more\n", used - rows_drawn);
  return picture + "Each # is a different word, and a bank serves one word in a pass.";
}

bool is_global(const Context& context, const Request& request) {
  const Space space = context.instruction->space;
  return request.lanes != 0 && (space == Space::global || space == Space::generic) &&
         window_of(request.addresses[first_lane(request.lanes)]) == 0;
}

}  // namespace warpcamp::sim
