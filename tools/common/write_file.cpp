#include "common/write_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "common/memory_file.hpp"

namespace warpcamp {

void write_file(const std::filesystem::path& path, std::string_view content) {
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  const std::string draft = fmt::format("{}.{}.tmp", path.string(), gettid());
  const std::string action = "Cannot write " + path.string();
  try {
    const Descriptor file(check_system(
        open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), action.c_str()));
    while (!content.empty()) {
      content.remove_prefix(
          check_system(write(file.get(), content.data(), content.size()), action.c_str()));
    }
    check_system(fsync(file.get()), action.c_str());
    std::filesystem::rename(draft, path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace warpcamp
