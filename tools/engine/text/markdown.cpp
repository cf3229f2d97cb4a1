#include "engine/text/markdown.hpp"

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <cstdint>
#include <memory>

#include "common/text.hpp"

// The header that has these includes a config.h, which conda-forge's package lacks.
extern "C" void cmark_gfm_core_extensions_ensure_registered();
extern "C" std::uint8_t* cmark_gfm_extensions_get_table_alignments(cmark_node* table);

namespace warpcamp {
namespace {

Markdown copy_of(cmark_node* node, const std::vector<std::string>& lines) {
  const auto text_of = [&](auto get) { return get(node) != nullptr ? get(node) : ""; };
  const std::size_t line = cmark_node_get_start_line(node);
  const std::string info = text_of(cmark_node_get_fence_info);
  const std::size_t figure = info.find(" figure=");
  Markdown part{
      .type = cmark_node_get_type_string(node),
      .text = std::string(text_of(cmark_node_get_literal)) + text_of(cmark_node_get_url),
      .language = info.substr(0, info.find(' ')),
      .figure = figure == info.npos ? "" : info.substr(info.find('=', figure) + 1),
      .number = cmark_node_get_heading_level(node) + cmark_node_get_list_start(node),
      .follows_gap = line >= 2 && line <= lines.size() && trimmed(lines[line - 2]).empty()};
  for (auto* inner = cmark_node_first_child(node); inner != nullptr;
       inner = cmark_node_next(inner)) {
    Markdown& added = part.parts.emplace_back(copy_of(inner, lines));
    if (added.type != "table_cell") continue;
    const auto* alignments = cmark_gfm_extensions_get_table_alignments(cmark_node_parent(node));
    added.to_the_right = alignments[part.parts.size() - 1] == 'r';
  }
  return part;
}

}  // namespace

const bool can_parse_markdown = true;

Markdown parse_markdown(std::string_view page) {
  static auto* const tables =
      (cmark_gfm_core_extensions_ensure_registered(), cmark_find_syntax_extension("table"));
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(cmark_parser_new(0),
                                                                      cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), tables);
  cmark_parser_feed(parser.get(), page.data(), page.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> root(cmark_parser_finish(parser.get()),
                                                                cmark_node_free);
  return copy_of(root.get(), split_lines(page));
}

}  // namespace warpcamp
