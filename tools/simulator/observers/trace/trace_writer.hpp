// The file of a trace, and the ids of what is in it.
#pragma once

#include <cstdio>

#include "code/instruction.hpp"
#include "device.hpp"

namespace warpcamp::sim {

trace::Row row_of(const Lanes& values, Mask lanes);

class TraceWriter {
 public:
  explicit TraceWriter(Platform& platform);

  /// Ends the simulation if the trace is then full: nothing later could be shown.
  trace::Id add(trace::Record record);
  void flush();

  trace::Id line(const SourceLine& where);
  trace::Id line(Site site);

  /// The ids of a function's first scope and first variable. The others follow them.
  struct Source {
    trace::Id scopes;
    trace::Id variables;
  };
  Source source(const ptx::Function& function);

  /// Records the work, and the step at which it begins.
  trace::Id begin(const Work& work, trace::Work record);
  /// The latest that had this tick, if any has begun.
  trace::Id work_at(Tick tick) const;

 private:
  template <class Type>
  trace::Id next_id() const {
    return counts_[trace::Record(Type{}).index()];
  }
  [[noreturn]] void fail();
  trace::Id types_of(const ptx::Function& function);
  void name_stream(const Work& work, trace::Work& record);

  Platform& platform_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string bytes_;
  u64 written_ = 0;
  bool is_cut_ = false;
  std::array<trace::Id, std::variant_size_v<trace::Record>> counts_{};
  std::map<Site, trace::Id> lines_;
  std::map<const void*, trace::Id> type_tables_;
  std::map<const ptx::Function*, Source> sources_;
  std::map<std::size_t, std::map<u64, trace::Id>> timelines_;  ///< by Tick::timeline, then count
  std::map<std::pair<const void*, std::size_t>, std::size_t> streams_;
};

}  // namespace warpcamp::sim
