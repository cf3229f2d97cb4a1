#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warpcamp {

/// A part of a page in GitHub's Markdown.
struct Markdown {
  std::string type;           ///< cmark-gfm's name for it: paragraph, emph, table_cell...
  std::string text;           ///< its own characters, or where a link leads
  std::string language;       ///< of a code block
  std::string figure;         ///< a file that a page may show in its place
  int number = 0;             ///< a heading's level, or that of a numbered list's first item
  bool follows_gap = false;   ///< an empty line stands before it
  bool to_the_right = false;  ///< how a table's cell is aligned
  std::vector<Markdown> parts;

  bool is_link() const { return type == "link" || type == "image"; }
};

/// False in a build without cmark-gfm, where a whole page is one block of code.
extern const bool can_parse_markdown;

Markdown parse_markdown(std::string_view page);

/// Their addresses, without those of other sites or of the page's own headings.
std::set<std::string> local_links(const std::string& page);

inline std::string linked_file(const std::string& address) {
  return address.substr(0, address.find('#'));
}

/// Each link whose file `note_for` gives a note for becomes plain words, followed by that note.
std::string unlinked(std::string page,
                     const std::function<std::optional<std::string>(const std::string&)>& note_for);

}  // namespace warpcamp
