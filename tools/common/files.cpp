#include "common/files.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "common/interrupts.hpp"
#include "common/status.hpp"

namespace warpcamp {

std::string read_file(const fs::path& path) {
  constexpr std::size_t limit_megabytes = 64;
  const auto refuse = [&](std::string_view reason) {
    return misuse("Cannot read {}: {}.", display_path(path), reason);
  };
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) throw refuse(error.message());
  if (size > limit_megabytes << 20) throw refuse(fmt::format("it is over {} MB", limit_megabytes));
  std::ifstream file(path, std::ios::binary);
  if (!file) throw refuse(std::strerror(errno));
  std::string content(size, '\0');
  content.resize(file.read(content.data(), static_cast<std::streamsize>(size)).gcount());
  return content;
}

std::string read_text(const fs::path& path) {
  std::string text = read_file(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      text.find('\0') != std::string::npos) {
    throw std::invalid_argument(
        "it is saved as UTF-16 (\"Unicode\" in Notepad), or is not text. Save it as UTF-8");
  }
  return text;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  const std::string draft = fmt::format("{}.{}.tmp", path.string(), gettid());
  const std::string action = "Cannot write " + path.string();
  const Leftover leftover(draft);
  const Descriptor file(check_system(
      open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), action.c_str()));
  while (!content.empty()) {
    content.remove_prefix(
        check_system(write(file.get(), content.data(), content.size()), action.c_str()));
  }
  check_system(fsync(file.get()), action.c_str());
  std::filesystem::rename(draft, path);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> paths(fs::directory_iterator(folder, absent), {});
  std::ranges::sort(paths);
  return paths;
}

std::vector<fs::path> entries_of(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> paths = entries_of(folder);
  std::erase_if(paths, [&](const fs::path& path) { return path.extension() != extension; });
  return paths;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::string display_path(const fs::path& path) {
  const auto relative =
      fs::absolute(path).lexically_normal().lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

std::string answer_extension(const fs::path& file) {
  for (const char* known : {".cu", ".py", ".f90"}) {
    if (strcasecmp(file.extension().c_str(), known) == 0) return known;
  }
  return {};
}

fs::path backup_path(const fs::path& folder, const fs::path& file) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  const std::string dated = fmt::format("{}-{:%Y-%m-%d-%H%M%S}", file.stem().string(), local);
  for (int copy = 1;; ++copy) {
    const std::string name = copy == 1 ? dated : fmt::format("{}_{}", dated, copy);
    fs::path path = folder / "backups" / (name + file.extension().string());
    if (!fs::exists(fs::symlink_status(path))) return path;
  }
}

Descriptor lock_file(const fs::path& path) {
  fs::create_directories(path.parent_path());
  const std::string action = "Cannot lock " + display_path(path);
  Descriptor file(
      check_system(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), action.c_str()));
  check_system(flock(file.get(), LOCK_EX), action.c_str());
  return file;
}

Leftover::Leftover(fs::path path) : path_(std::move(path)) { LeftoversLock()->paths.insert(path_); }

Leftover::~Leftover() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  LeftoversLock()->paths.erase(path_);
}

fs::path TemporaryFolder::make(const fs::path& parent) {
  stay_if_interrupted();
  if (!parent.empty()) fs::create_directories(parent);
  std::string name = (parent.empty() ? fs::temp_directory_path() : fs::absolute(parent)) /
                     (std::string(prefix) + "XXXXXX");
  check_system(mkdtemp(name.data()) == nullptr ? -1 : 0, "Cannot create a temporary folder");
  return name;
}

}  // namespace warpcamp
