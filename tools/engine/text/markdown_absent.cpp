#include "engine/text/markdown.hpp"

namespace warpcamp {

const bool can_parse_markdown = false;

Markdown parse_markdown(std::string_view page) {
  return {.parts = {{.type = "code_block", .text = std::string(page)}}};
}

}  // namespace warpcamp
