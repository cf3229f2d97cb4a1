#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace warpcamp::sim {

/// An opcode cut at its dots. Lowering takes the suffixes that it understands, and one that is left
/// over makes the instruction unsupported, where ignoring it might give a wrong answer.
class Opcode {
 public:
  explicit Opcode(std::string_view text) : stem_(text.substr(0, text.find('.'))) {
    for (text.remove_prefix(stem_.size()); !text.empty();) {
      suffixes_.push_back(text.substr(1, text.find('.', 1) - 1));
      text.remove_prefix(suffixes_.back().size() + 1);
    }
  }

  std::string_view stem() const { return stem_; }
  std::string_view last() const { return suffixes_.empty() ? "" : suffixes_.back(); }
  bool all_taken() const { return suffixes_.empty(); }

  bool take(std::string_view suffix) { return std::erase(suffixes_, suffix) != 0; }

  /// The index of the one that was there, or -1.
  int take_one_of(std::initializer_list<std::string_view> choices) {
    for (int index = 0; const std::string_view choice : choices) {
      if (take(choice)) return index;
      ++index;
    }
    return -1;
  }

  /// The last suffix that `matches`, or "".
  std::string_view take_if(bool (*matches)(std::string_view)) {
    const auto found = std::find_if(suffixes_.rbegin(), suffixes_.rend(), matches);
    if (found == suffixes_.rend()) return "";
    const std::string_view suffix = *found;
    take(suffix);
    return suffix;
  }

  void take_all() { suffixes_.clear(); }

 private:
  std::string_view stem_;
  std::vector<std::string_view> suffixes_;
};

}  // namespace warpcamp::sim
