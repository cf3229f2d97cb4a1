#include "engine/build/cache_entry.hpp"

#include <sstream>

#include "common/text.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {

CacheEntry::CacheEntry(fs::path binary, std::string inputs)
    : binary_(std::move(binary)),
      folder_(binary_.parent_path()),
      lock_(lock_file(folder_ / "lock")),
      inputs_(std::move(inputs)) {}

std::string CacheEntry::log() const { return read_file(folder_ / "log"); }

bool CacheEntry::is_current() const {
  if (!fs::exists(folder_ / "stamp") || !fs::exists(binary_)) return false;
  const std::string recorded = read_file(folder_ / "stamp");
  const auto lines = split_lines(recorded);
  return !lines.empty() && recorded == stamp({lines.begin() + 1, lines.end()});
}

void CacheEntry::forget() const { fs::remove(folder_ / "stamp"); }

void CacheEntry::keep(const std::string& binary, const std::string& log,
                      const std::vector<std::string>& headers) const {
  write_file(binary_, binary);
  fs::permissions(binary_, fs::perms::owner_exec, fs::perm_options::add);
  write_file(folder_ / "log", log);
  write_file(folder_ / "stamp", stamp(headers));
}

// The first line sums up all that went into the binary; the rest name the headers among that.
std::string CacheEntry::stamp(const std::vector<std::string>& headers) const {
  std::string inputs = inputs_;
  for (const std::string& header : headers) {
    inputs += fs::exists(header) ? read_file(header) : "gone";
  }
  return digest_of(inputs) + '\n' + join(headers, "\n");
}

std::vector<std::string> dependencies_in(std::string rule) {
  replace_all(rule, "$$", "$");
  std::vector<std::string> names;
  std::istringstream words(rule.substr(rule.find(':') + 1));
  for (std::string name; words >> name;) {
    // A backslash ends a line, or comes before a space in a name.
    for (std::string rest; name.size() > 1 && name.ends_with('\\') && words >> rest;) {
      name += ' ' + rest;
    }
    std::erase(name, '\\');
    if (!name.empty()) names.push_back(name);
  }
  return names;
}

}  // namespace warpcamp
