#include "engine/isolation/mounts.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace warpcamp {

void Mounts::add(const fs::path& path, Kind kind) {
  std::error_code absent;
  const fs::path real = fs::canonical(path, absent);
  if (absent || real == "/") return;
  rules_[real] = std::max(rules_[real], kind);
  // Its other name becomes a link: a second mount would show what is hidden in the first.
  fs::path named = fs::absolute(path).lexically_normal();
  if (!named.has_filename()) named = named.parent_path();
  if (named != real && kind != Kind::hidden && fs::exists(named)) {
    rules_.try_emplace(named, Kind::link);
  }
}

std::vector<std::string> Mounts::options(std::size_t scratch_bytes, bool with_gpus) const {
  std::vector<std::string> options = {"--proc", "/proc", "--dev", "/dev"};
  for (const char* scratch : {"/tmp", "/dev/shm"}) {
    append(options, {"--size", std::to_string(scratch_bytes / 2), "--tmpfs", scratch});
  }
  if (with_gpus) {
    append(options, {"--ro-bind", "/sys", "/sys"});  // The driver does not start without it.
    for (const fs::path& device : entries_of("/dev")) {
      const bool is_gpu = device.filename().string().starts_with("nvidia") || device == "/dev/dxg";
      if (is_gpu) append(options, {"--dev-bind", device, device});
    }
  }

  std::vector<fs::path> to_seal = {"/dev", "/"};
  std::vector<std::pair<fs::path, Kind>> above;  // The map has each folder just before its content.
  for (const auto& [path, kind] : rules_) {
    while (!above.empty() && !is_within(path, above.back().first)) above.pop_back();
    const bool is_there = !above.empty() && above.back().second != Kind::hidden;
    above.emplace_back(path, kind);
    if (kind == Kind::writable) {
      append(options, {"--bind", path, path});
    } else if (kind == Kind::shown && !is_there) {
      append(options, {"--ro-bind", path, path});
    } else if (kind == Kind::link && !is_there) {
      append(options, {"--symlink", fs::canonical(path), path});
    } else if (kind == Kind::hidden && is_there && fs::is_directory(path)) {
      append(options, {"--tmpfs", path});
      to_seal.push_back(path);
    } else if (kind == Kind::hidden && is_there) {
      append(options, {"--ro-bind", "/dev/null", path});
    }
  }
  // These are in memory and have no size limit.
  for (const fs::path& path : to_seal) append(options, {"--remount-ro", path});
  return options;
}

}  // namespace warpcamp
