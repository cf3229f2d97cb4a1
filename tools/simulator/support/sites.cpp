#include "support/sites.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace warpcamp::sim {
namespace {

struct SiteTable {
  std::vector<SourceLine> lines{SourceLine{}};
  std::map<std::pair<int, std::string>, Site> sites;
};

// Never destroyed: leaks are reported after the static destructors have run.
SiteTable& table() {
  static auto* instance = new SiteTable;
  return *instance;
}

std::string resolve_links(const std::string& path) {
  char* resolved = realpath(path.c_str(), nullptr);
  if (resolved == nullptr) return path;
  std::string result = resolved;
  std::free(resolved);
  return result;
}

}  // namespace

Site intern_site(const std::string& file, int line) {
  const auto [entry, is_new] = table().sites.try_emplace({line, file}, table().lines.size());
  if (is_new) table().lines.push_back({file, line});
  return entry->second;
}

SourceLine source_line(Site site) { return table().lines[site]; }

bool is_library_file(const std::string& path) {
  constexpr std::array<std::string_view, 8> marks = {
      "-linux/include/",     // the toolkit's targets/x86_64-linux, wherever it is installed
      "/usr/include/",       //
      "/include/c++/",       //
      "/lib/gcc/",           //
      "/sysdeps/",           // the C library's own sources
      ".cudafe1.",           // what nvcc generates
      "/tmpxft_",            //
      "/include/warpcamp/",  // a leaked Buffer is the fault of whoever made it
  };
  const std::string resolved = resolve_links(path);
  const auto contains = [&](std::string_view mark) { return resolved.find(mark) != resolved.npos; };
  return std::ranges::any_of(marks, contains) ||
         resolved.starts_with(resolve_links(WARPCAMP_TOOLKIT_INCLUDE) + '/');
}

}  // namespace warpcamp::sim
