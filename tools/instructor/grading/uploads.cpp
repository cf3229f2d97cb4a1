#include "instructor/grading/uploads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <fstream>
#include <memory>

#include "common/status.hpp"
#include "common/text.hpp"
#include "instructor/grading/names.hpp"

#ifdef WARPCAMP_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

namespace warpcamp {
namespace {

// 0 for a kind of file that is never read.
std::uint64_t megabytes_allowed(const fs::path& name) {
  if (is_clutter(name)) return 0;
  if (is_archive_name(name)) return student_limits.megabytes;
  const std::string extension = extension_of(name);
  const bool may_be_source = !answer_extension(name).empty() || extension == ".cpp" ||
                             extension == ".c" || extension == ".txt" || extension.empty() ||
                             is_header_name(name);
  return may_be_source ? 1 : 0;
}

bool is_worth_reading(Upload& upload, bool is_plain_file, std::uint64_t bytes) {
  const std::uint64_t allowed = megabytes_allowed(upload.name);
  if (allowed == 0 || upload.is_folder) return false;
  if (!is_plain_file) {
    upload.problem = "it is a link, or not a plain file";
  } else if (bytes > allowed << 20) {
    upload.problem = fmt::format("it is over {} MB", allowed);
  }
  return upload.problem.empty();
}

#ifdef WARPCAMP_HAS_LIBARCHIVE

// libarchive gives names in the thread's locale, and cannot give "José" in the default one.
class Utf8Locale {
 public:
  Utf8Locale() : utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(utf8_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }

 private:
  locale_t utf8_;
  locale_t before_;
};

class Unpacker {
 public:
  Unpacker(const fs::path& file, const UploadLimits& limits) : limits_(limits) {
    if (fs::file_size(file) > limits.megabytes << 20) throw too_large();
    // Only from its directory, at the end, so that a download that was cut short is noticed.
    archive_read_support_format_zip_seekable(reader_.get());
    archive_read_support_format_tar(reader_.get());
    archive_read_support_filter_gzip(reader_.get());
    if (archive_read_open_filename(reader_.get(), file.c_str(), 1 << 16) != ARCHIVE_OK) {
      throw damaged();
    }
  }

  std::vector<Upload> unpack(const fs::path& store) {
    fs::create_directories(store);
    std::vector<Upload> uploads;
    std::uint64_t total = 0;
    archive_entry* entry = nullptr;
    for (int status = 0;
         (status = archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF;) {
      if (status < ARCHIVE_WARN) throw damaged();
      if (uploads.size() == limits_.entries) {
        throw refusal(fmt::format("it has over {} entries", limits_.entries));
      }
      const auto bytes = static_cast<std::uint64_t>(archive_entry_size(entry));
      if (bytes > (limits_.megabytes << 20) - total) throw too_large();
      total += bytes;

      Upload upload{name_of(entry), archive_entry_filetype(entry) == AE_IFDIR};
      const bool is_plain =
          archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr;
      if (is_worth_reading(upload, is_plain, bytes)) {
        if (archive_entry_is_encrypted(entry) != 0) throw refusal("it needs a password");
        upload.content = store / std::to_string(uploads.size());
        copy_entry(upload.content, bytes);
      }
      uploads.push_back(upload);
    }
    std::erase_if(uploads, [](const Upload& upload) { return upload.name.empty(); });
    return uploads;
  }

 private:
  static Refusal refusal(const std::string& clause) { return {Status::bad_usage, clause}; }

  Refusal too_large() const {
    return refusal(fmt::format("it holds over {} MB", limits_.megabytes));
  }

  Refusal damaged() const {
    const char* cause = archive_error_string(reader_.get());
    return refusal(fmt::format("it is not a whole zip or tar file ({})",
                               cause != nullptr ? trimmed(cause) : "damaged"));
  }

  static fs::path name_of(archive_entry* entry) {
    const char* stored = archive_entry_pathname(entry);
    if (stored == nullptr) throw refusal("the name of one of its files cannot be read");
    std::string text = stored;
    std::ranges::replace(text, '\\', '/');
    fs::path name;
    for (const fs::path& part : fs::path(text)) {
      if (part == ".." || part == "/" || (name.empty() && text.find(":/") == 1)) {
        throw refusal(fmt::format("its entry {} leaves its folder", one_line(text)));
      }
      if (!part.empty() && part != ".") name /= part;
    }
    return name;
  }

  void copy_entry(const fs::path& to, std::uint64_t stated_bytes) {
    std::ofstream file(to, std::ios::binary);
    std::array<char, 1 << 16> buffer{};
    std::uint64_t copied = 0;
    while (const auto count = archive_read_data(reader_.get(), buffer.data(), buffer.size())) {
      if (count < 0) throw damaged();
      copied += count;
      if (copied > stated_bytes) throw refusal("one of its files is larger than it says");
      file.write(buffer.data(), count);
    }
    if (!file.flush()) throw std::runtime_error("Cannot write " + to.string() + '.');
  }

  Utf8Locale locale_;
  UploadLimits limits_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
};

#endif

}  // namespace

std::string extension_of(const fs::path& name) {
  return name.has_extension() ? '.' + name_key(name.extension().string()) : "";
}

bool is_archive_name(const fs::path& name) {
  const std::string extension = extension_of(name);
  return extension == ".zip" || extension == ".tar" || extension == ".tgz" ||
         (extension == ".gz" && extension_of(name.stem()) == ".tar");
}

bool is_header_name(const fs::path& name) {
  const std::string extension = extension_of(name);
  return extension == ".h" || extension == ".hpp" || extension == ".cuh";
}

bool is_clutter(const fs::path& name) {
  return std::ranges::any_of(name, [](const fs::path& part) {
    return part.string().starts_with('.') || part == "__MACOSX" || part == "Thumbs.db" ||
           part == "desktop.ini";
  });
}

std::vector<Upload> list_folder(const fs::path& folder, const fs::path& except) {
  std::vector<Upload> uploads;
  const auto options = fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator entry(folder, options), end; entry != end; ++entry) {
    const fs::file_status status = entry->symlink_status();
    Upload upload{entry->path().lexically_relative(folder), fs::is_directory(status)};
    std::error_code absent;
    const bool is_excepted = upload.is_folder && fs::equivalent(*entry, except, absent);
    const bool is_courses =
        upload.is_folder && upload.name.filename() != "work" &&
        fs::is_regular_file(entry->path().parent_path() / course_marker, absent);
    if (is_excepted || is_courses || is_clutter(upload.name)) entry.disable_recursion_pending();
    if (is_excepted) continue;
    if (uploads.size() == class_limits.entries) {
      throw misuse("it has over {} entries", class_limits.entries);
    }
    const bool is_plain = fs::is_regular_file(status);
    if (is_worth_reading(upload, is_plain, is_plain ? entry->file_size() : 0)) {
      upload.content = *entry;
    }
    uploads.push_back(upload);
  }
  return uploads;
}

#ifdef WARPCAMP_HAS_LIBARCHIVE

std::vector<Upload> list_archive(const fs::path& file, const UploadLimits& limits,
                                 const fs::path& store) {
  return Unpacker(file, limits).unpack(store);
}

#else

std::vector<Upload> list_archive(const fs::path& /*file*/, const UploadLimits& /*limits*/,
                                 const fs::path& /*store*/) {
  throw inability(
      "this copy was built without libarchive. Unpack it yourself, or install "
      "libarchive-dev (libarchive on conda-forge) and build again");
}

#endif

}  // namespace warpcamp
