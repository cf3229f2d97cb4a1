#include "engine/build/cache_entry.hpp"

#include <algorithm>
#include <sstream>

#include <sys/stat.h>
#include "common/text.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {

CacheEntry::CacheEntry(fs::path binary, std::string inputs)
    : binary_(std::move(binary)),
      folder_(binary_.parent_path()),
      lock_(lock_file(folder_ / "lock")),
      inputs_(std::move(inputs)) {}

std::optional<std::string> CacheEntry::companion(const std::string& extension) const {
  const fs::path file = fs::path(binary_).replace_extension(extension);
  return fs::exists(file) ? std::optional(read_file(file)) : std::nullopt;
}

bool CacheEntry::is_current() const {
  if (!fs::exists(folder_ / "stamp")) return false;
  const std::string recorded = read_file(folder_ / "stamp");
  const auto lines = split_lines(recorded);
  return !lines.empty() && recorded == stamp({lines.begin() + 1, lines.end()});
}

std::vector<std::string> CacheEntry::headers_of(const fs::path& binary) {
  const fs::path stamp = binary.parent_path() / "stamp";
  // With no stamp it served only once, as will an entry with a header that is not there.
  if (!fs::exists(stamp)) return {stamp};
  std::vector<std::string> files = split_lines(read_file(stamp));
  std::erase_if(files, [](const std::string& file) { return !file.starts_with('/'); });
  return files;
}

void CacheEntry::forget() {
  fs::remove(folder_ / "stamp");
  clock_gettime(CLOCK_REALTIME_COARSE, &started_);  // The clock that files get their times from.
}

void CacheEntry::keep(const std::string& binary, const Companions& companions,
                      const std::vector<std::string>& headers) const {
  write_file(binary_, binary);
  fs::permissions(binary_, fs::perms::owner_exec, fs::perm_options::add);
  std::vector<std::string> files = {binary_.filename()};
  for (const auto& [extension, content] : companions) {
    files.push_back(binary_.filename().replace_extension(extension));
    write_file(folder_ / files.back(), content);
  }
  append(files, headers);
  // In this order, so that a save cannot fall between the question and the reading.
  const std::string text = stamp(files);
  if (std::ranges::none_of(headers,
                           [&](const std::string& header) { return was_saved_meanwhile(header); }))
    write_file(folder_ / "stamp", text);
}

// The first line sums up the entry and all that went into it; the rest name the files among that.
std::string CacheEntry::stamp(const std::vector<std::string>& files) const {
  std::string all = inputs_;
  for (const std::string& file : files)
    all += fs::is_regular_file(folder_ / file) ? digest_of(read_file(folder_ / file)) : "gone";
  return digest_of(all) + '\n' + join(files, "\n");
}

bool CacheEntry::was_saved_meanwhile(const std::string& header) const {
  struct stat file{};
  if (stat(header.c_str(), &file) != 0) return true;
  const auto [seconds, nanoseconds] = file.st_ctim;
  if (nanoseconds == 0) return seconds + 2 > started_.tv_sec;  // Some file systems round down.
  return std::pair(seconds, nanoseconds) >= std::pair(started_.tv_sec, started_.tv_nsec);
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

std::string recall(const fs::path& file) { return fs::exists(file) ? read_file(file) : ""; }

void remember(const fs::path& file, const std::string& text) try {
  fs::create_directories(file.parent_path());
  write_file(file, text);
} catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
}

}  // namespace warpcamp
