// How a front end follows long work, and stops it. The engine and the features print nothing.
#pragma once

#include <algorithm>
#include <functional>
#include <stop_token>
#include <string>
#include <utility>

#include "common/machine.hpp"

namespace warpcamp {

struct ProgressEvent {
  /// A `forewarning` is a notice that the result will soon make needless. A `narration` is the next
  /// piece of what the code under test is writing, in whole characters; the last ends its line.
  enum class Type { started, advanced, finished, notice, forewarning, narration };
  Type type;
  std::string text;    ///< the activity, or a sentence that the user should not miss
  std::string detail;  ///< how far the activity has got
};

struct Control {
  /// May be called from several threads at once.
  std::function<void(const ProgressEvent&)> on_event = [](const ProgressEvent&) {};
  /// Kills the compilers and checkers, and ends the work with Cancelled. A build of Warpcamp's own
  /// programs is finished first, as the next call would need it too.
  std::stop_token stop;
  /// What a compiler, or the code under test, may take; 0 for a third of what is free.
  std::size_t memory_mb = 0;

  std::size_t memory_limit() const {
    constexpr std::size_t least = std::size_t{1} << 30;  // Honest compilers come close to this.
    return memory_mb != 0 ? memory_mb << 20 : std::max(available_memory() / 3, least);
  }

  void notify(std::string text) const { on_event({ProgressEvent::Type::notice, std::move(text)}); }
};

/// Something that is waited for, as long as this object lives.
class Activity {
 public:
  Activity(const Control& control, std::string name) : control_(control), name_(std::move(name)) {
    control_.on_event({ProgressEvent::Type::started, name_});
  }
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity() { control_.on_event({ProgressEvent::Type::finished, name_}); }

  void advance(std::string detail) const {
    control_.on_event({ProgressEvent::Type::advanced, name_, std::move(detail)});
  }

 private:
  const Control& control_;
  std::string name_;
};

}  // namespace warpcamp
