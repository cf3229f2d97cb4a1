#include "memory/symmetric_heap.hpp"

#include "support/format.hpp"
#include "support/packing.hpp"

namespace warpcamp::sim {

bool Condition::holds_for(u64 signal) const {
  const std::array outcomes = {(signal == value), (signal != value), (signal > value),
                               (signal <= value), (signal < value),  (signal >= value)};
  return outcomes.at(static_cast<std::size_t>(comparison));
}

std::string Condition::text() const {
  constexpr std::array words = {"exactly", "other than", "over", "at most", "under", "at least"};
  return format_text("{} {}", words.at(static_cast<std::size_t>(comparison)), value);
}

u64 value_in(const Region& region, u64 offset, u32 bytes) {
  u64 value = 0;
  std::memcpy(&value, region.bytes + offset, bytes);
  return value;
}

SymmetricHeap::SymmetricHeap(Ranks& ranks, const Observers& observers)
    : ranks_(ranks), observers_(observers) {
  ranks.on_put = [this](const Letter& letter) { land(letter.data); };
}

std::optional<u64> SymmetricHeap::number_of(const Region* region) const {
  for (const auto& [number, array] : arrays_) {
    if (array == region) return number;
  }
  return {};
}

void SymmetricHeap::send(const Put& put, const std::string& note) {
  Letter letter;
  pack(letter.data, put);
  letter.data += note;
  ranks_.send(put.to, Topic::puts, letter);
}

void SymmetricHeap::wait_for_put(const Ranks::Explain& explain) {
  ranks_.wait_until([this, before = landed_] { return landed_ != before; }, explain);
}

// The array is there: allocating and freeing are barriers, and the sender has checked the place.
void SymmetricHeap::land(std::string_view bytes) {
  const auto put = unpack<Put>(bytes);
  Allocation& array = *arrays_.at(put.array);
  notify(observers_, &Observer::on_put_landing, array, put, bytes);
  const u64 value = put.applied_to(value_in(array, put.offset, put.bytes));
  std::memcpy(array.bytes + put.offset, &value, put.bytes);
  ++landed_;
}

}  // namespace warpcamp::sim
