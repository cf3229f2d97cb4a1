// The modules of the labs that a lab uses.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <tuple>

#include <warpcamp/lab/entry.hpp>

namespace warpcamp::worker {

/// A part may be called thousands of times in one call of the lab. Those of its calls that go to
/// one stream run in turn, so they share their scratch.
class Parts {
 public:
  void add(const std::string& lab, harness::Entry* entry) { entries_[lab] = entry; }

  /// Comes before each call of the lab, whose scratch lasts no longer than that.
  void forget_scratch() { scratch_.clear(); }

  /// Throws std::invalid_argument if that lab has not been added.
  void call(const char* lab, harness::Values values, const Gpu& gpu);

 private:
  static void* allocate_scratch(std::size_t count, std::size_t element_bytes);

  struct Call {
    Parts& parts;
    const Gpu& caller;
    harness::Entry* entry;
    std::size_t requests = 0;
  };

  // Whose request it was, on which stream, its place in the call, and its two arguments.
  using Request = std::tuple<harness::Entry*, cudaStream_t, std::size_t, std::size_t, std::size_t>;

  static inline thread_local Call* current = nullptr;
  std::map<std::string, harness::Entry*> entries_;
  std::map<Request, void*> scratch_;
};

}  // namespace warpcamp::worker
