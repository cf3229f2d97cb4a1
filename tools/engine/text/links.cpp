#include "engine/text/markdown.hpp"

#include "common/text.hpp"

namespace warpcamp {
namespace {

void add_links(const Markdown& part, std::set<std::string>& links) {
  // Unmarked code such as f[0](x) reads as a link too, but to nothing like a file.
  const bool names_a_file = linked_file(part.text).find_first_of("./") != std::string::npos;
  if (part.is_link() && names_a_file && !contains(part.text, ":")) links.insert(part.text);
  for (const Markdown& inner : part.parts) add_links(inner, links);
}

}  // namespace

std::set<std::string> local_links(const std::string& page) {
  std::set<std::string> links;
  add_links(parse_markdown(page), links);
  return links;
}

std::string unlinked(
    std::string page,
    const std::function<std::optional<std::string>(const std::string&)>& note_for) {
  for (const std::string& address : local_links(page)) {
    const auto note = note_for(linked_file(address));
    const std::string ending = "](" + address + ')';
    for (std::size_t at = 0; note && (at = page.find(ending)) != std::string::npos;) {
      page.replace(at, ending.size(), *note).erase(page.rfind('[', at - 1), 1);
    }
  }
  return page;
}

}  // namespace warpcamp
