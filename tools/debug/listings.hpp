// What the commands that only look have to say. Each line of it ends with a newline.
#pragma once

#include "debug/debugger.hpp"

namespace warpcamp::debug {

/// "8   y[i] = a * x[i];", with the file's name unless it is the main one.
std::string line_text(const Recording& recording, Id line);

/// Who is in focus, and in which function.
std::string focus_text(const Debugger& debugger);
std::string stop_text(const Recording& recording, const Stop& stop);

std::string source_text(const Debugger& debugger, std::optional<int> middle);
std::string backtrace_text(const Debugger& debugger);
std::string variables_text(const Debugger& debugger, bool are_arguments);
/// A short form of its value, or why it has none.
std::string variable_text(const Viewpoint& view, Id variable);

struct LaneValues {
  std::vector<std::string> cells;  ///< "." for an idle lane, "?" if it is not set, "!" for an error
  std::string trouble;             ///< the first of those
};
LaneValues lane_values(const Debugger& debugger, std::string_view expression);
std::string row_text(const Debugger& debugger, std::string_view expression);
std::string warps_text(const Debugger& debugger);
std::string arrays_text(const Debugger& debugger);
std::string launches_text(const Debugger& debugger);

/// The element that an expression names. Throws a Refusal unless it is in shared or global memory.
struct Element {
  const Array& array;
  std::size_t offset;
  Value value;
};
Element element_named(const Debugger& debugger, std::string_view expression);

std::string history_text(const Debugger& debugger, const Element& element);

}  // namespace warpcamp::debug
