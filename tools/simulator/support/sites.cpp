#include "support/sites.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

namespace warpcamp::sim {
namespace {

std::string resolve_links(const std::string& path) {
  char* resolved = realpath(path.c_str(), nullptr);
  if (resolved == nullptr) return path;
  std::string result = resolved;
  std::free(resolved);
  return result;
}

}  // namespace

Site Sites::intern(const std::string& file, int line) {
  const auto [entry, is_new] = sites_.try_emplace({line, file}, lines_.size());
  if (is_new) lines_.push_back({file, line});
  return entry->second;
}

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
