#include "instructor/handout/bundle.hpp"

#ifdef WARPCAMP_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

#include <memory>

#include "common/status.hpp"

namespace warpcamp {

BundledFile bundled_copy(const fs::path& file) {
  return {read_file(file),
          (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none};
}

void write_bundle(const Bundle& bundle, const fs::path& folder) {
  if (fs::exists(fs::symlink_status(folder)) &&
      !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw misuse(display_path(folder) +
                 " is in use, and has been left as it is. Name a new or an empty folder.");
  }
  try {
    for (const auto& [path, file] : bundle) {
      write_file(folder / path, file.content);
      if (!file.executable) continue;
      fs::permissions(folder / path,
                      fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                      fs::perm_options::add);
    }
  } catch (...) {
    std::error_code ignored;
    for (const auto& entry : bundle) fs::remove_all(folder / *entry.first.begin(), ignored);
    throw;
  }
}

#ifdef WARPCAMP_HAS_LIBARCHIVE

std::string zipped(const Bundle& bundle) {
  // Zip has no time zones, and a source that seems to be from the future is rebuilt on every run.
  constexpr std::time_t long_ago = 1'000'000'000;
  const MemoryFile output;
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(),
                                                                    archive_write_free);
  const auto require = [&](la_ssize_t status) {
    if (status >= ARCHIVE_OK) return;
    const char* reason = archive_error_string(zip.get());
    throw std::runtime_error(std::string("Cannot make the zip. ") +
                             (reason == nullptr ? "" : reason));
  };
  require(archive_write_set_format_zip(zip.get()));
  require(archive_write_open_fd(zip.get(), output.descriptor()));
  for (const auto& [path, file] : bundle) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    archive_entry_set_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.executable ? 0755 : 0644));
    archive_entry_set_mtime(entry.get(), long_ago, 0);
    archive_entry_set_size(entry.get(), std::ssize(file.content));
    require(archive_write_header(zip.get(), entry.get()));
    require(archive_write_data(zip.get(), file.content.data(), file.content.size()));
  }
  require(archive_write_close(zip.get()));
  return output.text();
}

#else

std::string zipped(const Bundle& /*bundle*/) {
  throw inability(
      "A zip needs libarchive, and this copy was built without it. Install libarchive-dev, or "
      "libarchive from conda-forge, and delete the build folder.");
}

#endif

}  // namespace warpcamp
