// A run on the simulator, read back whole, so that any moment of it can be looked at.
#pragma once

#include <bit>
#include <map>
#include <warpcamp/trace.hpp>

#include "engine/build/recipe.hpp"
#include "engine/check/passes.hpp"

namespace warpcamp::debug {

using trace::Id;
using trace::none;

/// The index of a step. At a moment, that step has yet to be taken.
using Moment = std::uint32_t;

inline constexpr int warp_size = 32;
constexpr bool has_lane(std::uint32_t lanes, int lane) { return (lanes >> lane & 1) != 0; }
/// Lane 0 if there are none, as for a copy.
constexpr int first_lane(std::uint32_t lanes) { return lanes == 0 ? 0 : std::countr_zero(lanes); }

template <class Record>
struct Timed : Record {
  Moment moment = 0;  ///< of the step during which it happened
};

struct WarpId {
  Id work = none;
  std::uint64_t block = 0;
  std::uint32_t warp = 0;

  auto operator<=>(const WarpId&) const = default;
};

inline WarpId warp_of(const trace::Step& step) { return {step.work, step.block, step.warp}; }

inline std::uint64_t volume_of(const std::vector<std::uint32_t>& shape) {
  return std::uint64_t{shape.at(0)} * shape.at(1) * shape.at(2);
}

inline std::size_t warps_in(const trace::Work& launch) {
  return (volume_of(launch.block) + warp_size - 1) / warp_size;
}

/// A thread, at one of its warp's steps.
struct Focus {
  Moment moment = 0;
  int lane = 0;
};

/// A region, as its user thinks of it.
struct Array : trace::Region {
  Id element = none;  ///< a type
  std::vector<std::size_t> shape;
  std::map<std::size_t, std::string> wrong;  ///< at the end, with what they should be
  std::vector<Timed<trace::Access>> accesses;
};

/// Where a finding shows. A race has two.
struct Stop : Focus {
  std::size_t finding = 0;
  Id line = none;
  bool has_thread = true;
};

struct Recording {
  /// Takes the bytes of a trace. In that of a check, the checker's own work is told from the rest.
  Recording(std::string_view trace_bytes, bool is_of_check);

  std::string title;
  std::string main_file;
  std::vector<std::string> cases;  ///< of the lab
  std::string test_case;
  std::string printed;
  bool is_cut = false;
  std::map<std::string, std::vector<std::string>> sources;  ///< as they were, by Line::file

  std::vector<trace::Line> lines;
  std::vector<trace::Type> types;
  Id index_type = none;  ///< that of threadIdx.x
  std::vector<trace::Scope> scopes;
  std::vector<trace::Variable> variables;
  std::vector<trace::Work> works;
  std::vector<bool> is_checkers;  ///< for each work
  std::vector<trace::Call> calls;
  std::vector<trace::Step> steps;   ///< the first and the last are the start and the end
  std::vector<Moment> line_starts;  ///< for each step, the one that it resumes, or else itself
  std::vector<Timed<trace::Barrier>> barriers;
  std::vector<Array> arrays;
  std::vector<trace::Finding> findings;
  std::vector<Stop> stops;  ///< in the order of time

  std::map<WarpId, std::vector<Moment>> warps;  ///< the steps of each
  std::multimap<Id, Id> variables_of_scopes;
  std::multimap<std::pair<Id, std::uint64_t>, Id>
      arrays_of_blocks;  ///< global ones under {none, 0}
  std::map<std::pair<Id, Id>, std::vector<Timed<trace::Assignment>>>
      assignments;  ///< by call and variable

  Moment end() const { return steps.size() - 1; }
  /// The steps at which the user's launches and copies start.
  std::vector<Moment> work_starts() const;
  const trace::Type& type(Id id) const;
  /// The id of a number's type, which is added if the code had no use for it.
  Id number_type(trace::Type::Kind kind, std::size_t bytes);
  std::size_t element_bytes(const Array& array) const { return type(array.element).bytes; }
  std::size_t size(const Array& array) const { return array.bytes / element_bytes(array); }
};

/// Gives arrays their names and types: those that the lab knows, or else those of the kernels.
void describe_arrays(Recording& recording, const std::vector<TracedArray>& known);

/// Finds the steps at which the findings show.
void place_stops(Recording& recording);

/// Of the case that is named, or else of the smallest that fails, or else of a tiny one. Throws a
/// Refusal if the file does not compile, or the simulator cannot follow the lab.
Recording record_lab(const Runner& runner, const fs::path& file, std::string test_case);

Recording record_program(const std::vector<fs::path>& sources, const ProgramFlags& flags,
                         const std::vector<std::string>& arguments, const fs::path& cache,
                         const Control& control);

}  // namespace warpcamp::debug
