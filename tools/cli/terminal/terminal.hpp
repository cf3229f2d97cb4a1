#pragma once

#include <string>
#include <string_view>

#include "engine/control.hpp"
#include "engine/text/layout.hpp"

namespace warpcamp::cli {

/// Whether the descriptor leads to a terminal that understands escape codes.
bool is_terminal(int descriptor);

/// Whether standard output is a terminal, and NO_COLOR is not set.
bool has_colour();

/// The terminal's width; without one, COLUMNS or 100.
std::size_t terminal_width();

Layout terminal_layout();

inline std::string styled(std::string_view text, Style style) {
  return terminal_layout().styled(text, style);
}

inline std::string wrapped(std::string_view text, std::size_t indent) {
  return terminal_layout().wrapped(text, indent);
}

/// Says on standard error what is being waited for: on a terminal in one line that is wiped
/// afterwards, and elsewhere only once the wait is long. A narration goes to standard output.
Control terminal_control();

}  // namespace warpcamp::cli
