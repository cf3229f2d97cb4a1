#include "checker/narrator.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace warpcamp::harness {
namespace {

// The size of UTF-8 without a last character that is still incomplete.
std::size_t whole_characters(const std::string& text) {
  for (std::size_t have = 1; have <= std::min<std::size_t>(text.size(), 3); ++have) {
    const std::size_t needed = std::countl_one<unsigned char>(text[text.size() - have]);
    if (needed != 1) return needed > have ? text.size() - have : text.size();
  }
  return text.size();
}

}  // namespace

Narrator::Narrator(const Trial& trial, MemoryFile& results, Listener listener)
    : poison_(std::byte{trial.poison}), listener_(std::move(listener)) {
  const auto slot = std::ranges::find_if(trial.slots, &Slot::is_watched);
  if (slot == trial.slots.end()) return;
  argument_ = &trial.arguments[slot - trial.slots.begin()];
  results.grow_to(trial.result_bytes);
  elements_ =
      Mapping(results.descriptor(), slot->result_offset, slot->bytes, Mapping::Access::write);
  std::fill_n(elements_.data(), slot->bytes, poison_);
}

void Narrator::look() {
  if (argument_ == nullptr) return;
  const std::size_t bytes = argument_->element_bytes;
  const auto is_written = [&](std::size_t index) {
    return std::ranges::any_of(std::span(elements_.data() + index * bytes, bytes),
                               [&](std::byte each) { return each != poison_; });
  };
  const std::size_t before = written_;
  while (written_ < argument_->size() && is_written(written_)) ++written_;
  if (written_ == before && !text_.empty()) return;
  text_ = argument_->narrate(elements_.data(), written_);
  tell_up_to(whole_characters(text_));
}

const std::string& Narrator::finish() {
  look();
  tell_up_to(text_.size());
  return text_;
}

void Narrator::tell_up_to(std::size_t end) {
  if (end <= told_bytes_) return;
  listener_(text_.substr(told_bytes_, end - told_bytes_));
  told_bytes_ = end;
}

}  // namespace warpcamp::harness
