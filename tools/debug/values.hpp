// The variables that a thread can see, and their values as text.
#pragma once

#include "debug/memory.hpp"

namespace warpcamp::debug {

/// A function that a thread is in, inlined or called.
struct Frame {
  std::string function;
  Id line = none;
  Id call = none;
  Id scope = none;
};

/// From the innermost to the kernel. None for a step of the host or of a library.
std::vector<Frame> frames_at(const Recording& recording, Moment moment);

/// From the innermost scope outwards, and then the global ones.
std::vector<Id> variables_in(const Recording& recording, const Frame& frame);

struct Value {
  trace::Type type;
  Id type_id = none;  ///< none for one that only an expression has
  std::optional<std::uint64_t> address;
  std::string bytes;  ///< of one with no address; empty if it has not been set
};

/// A thread's view of the recording, from one of its frames.
struct Viewpoint {
  const Recording& recording;
  Focus focus;
  Frame frame;

  Viewpoint of_lane(int lane) const { return {recording, {focus.moment, lane}, frame}; }
  Value at(std::uint64_t address, Id type) const { return {recording.type(type), type, address}; }
  Value variable(Id id) const;

  /// Throws a Refusal if the value lies outside its array.
  Contents read(const Value& value, std::size_t most_bytes = SIZE_MAX) const;
  /// The same for a number or a pointer, whose bits it gives. Throws too if it has not been set.
  std::uint64_t bits(const Value& value) const;

  /// At most `most` elements of an array are shown. One with rows takes a line for each.
  std::string text(const Value& value, std::size_t most = 64) const;

  /// Throws a Refusal that says what is wrong with the expression, which is written as in C.
  Value evaluate(std::string_view expression) const;
  bool holds(std::string_view condition) const;
};

std::string type_name(const Recording& recording, Id type);

/// A number of that type, which must be one.
double number_in(const trace::Type& type, std::uint64_t bits);
std::int64_t integer_in(const trace::Type& type, std::uint64_t bits);

/// The text of a value that holds no pointer worth following.
std::string element_text(const Recording& recording, Id type, const Contents& contents,
                         std::size_t first);

/// "tile[3][4]", for the element that a byte belongs to. It may lie outside.
std::string element_name(const Recording& recording, const Array& array, std::int64_t offset);

/// "thread 5", "block (1, 2)"
std::string index_text(const char* noun, std::uint64_t index,
                       const std::vector<std::uint32_t>& shape);
/// "thread 5 of block 2", or "threads 4-7 of block 2"
std::string threads_text(const Recording& recording, Moment moment, std::uint32_t lanes);
/// "0-3, 8", with `first` added to each
std::string lanes_text(std::uint32_t lanes, std::uint32_t first = 0);

}  // namespace warpcamp::debug
