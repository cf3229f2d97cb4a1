// A verdict comes from the cache only if compiling again would give the same.
#include <thread>

#include "common/text.hpp"
#include "engine/build/cache_entry.hpp"
#include "saxpy_file.hpp"

namespace warpcamp::test {
namespace {

constexpr const char* scales_by_factor = "if (i < n) y[i] *= FACTOR;";

TEST_CASE("a header that is included by its absolute path is tracked") {
  need_a_device();
  const User user;
  const fs::path header = user.save("else where/factor.h", "#define FACTOR 1\n");
  const std::string source =
      "#include \"" + header.string() + "\"\n" + saxpy_file(scales_by_factor);
  CHECK(check_saxpy(user, source).status == 0);
  user.save(header, "#define FACTOR 2\n");
  CHECK(check_saxpy(user, source).status == 1);
}

TEST_CASE("flags from the environment are tracked") {
  need_a_device();
  User user;
  user.environment["NVCC_APPEND_FLAGS"] = "-DFACTOR=1";
  CHECK(check_saxpy(user, saxpy_file(scales_by_factor)).status == 0);
  user.environment["NVCC_APPEND_FLAGS"] = "-DFACTOR=2";
  CHECK(check_saxpy(user, saxpy_file(scales_by_factor)).status == 1);
}

TEST_CASE("a damaged entry is made again") {
  need_a_device();
  const User user;
  REQUIRE(check_saxpy(user, saxpy_file()).status == 0);
  for (const char* extension : {".so", ".ptx"}) {
    int damaged = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(user.workspace())) {
      if (file.extension() != extension) continue;
      fs::resize_file(file, fs::file_size(file) / 2);
      ++damaged;
    }
    CHECK(damaged > 0);
    CHECK(check_saxpy(user, saxpy_file()).status == 0);
  }
}

TEST_CASE("what was compiled while a header was being saved is not used again") {
  const TemporaryFolder folder;
  const fs::path header = folder.path() / "factor.h";
  const auto is_current_after = [&](bool saves) {
    write_file(header, "1");
    // Some file systems tell time only to two seconds.
    if (!saves) std::this_thread::sleep_for(std::chrono::milliseconds(2100));
    CacheEntry entry(folder.path() / "entry/module.so", "source");
    entry.forget();
    if (saves) write_file(header, "2");
    entry.keep("binary", {}, {header});
    return entry.is_current();
  };
  CHECK_FALSE(is_current_after(true));
  CHECK(is_current_after(false));
}

}  // namespace
}  // namespace warpcamp::test
