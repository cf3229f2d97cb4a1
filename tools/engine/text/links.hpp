// The links from a page of Markdown to other files.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

namespace warpcamp {

/// Their addresses, without those of other sites or of the page's own headings.
std::set<std::string> local_links(const std::string& page);

inline std::string linked_file(const std::string& address) {
  return address.substr(0, address.find('#'));
}

/// Each link whose file `note_for` gives a note for becomes plain words, followed by that note.
std::string unlinked(std::string page,
                     const std::function<std::optional<std::string>(const std::string&)>& note_for);

}  // namespace warpcamp
