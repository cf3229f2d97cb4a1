#include "engine/build/library_search.hpp"

#include <catch2/catch_test_macros.hpp>

#include <cstdlib>

namespace warpcamp::test {
namespace {

TEST_CASE("a library's variable names its prefix, or the folder of its headers") {
  const Wheel wheel{"toy", "nvidia/toy", "toy/new.h", "WARPCAMP_TEST_TOY", "libtoy.so.1"};
  const TemporaryFolder temporary;
  const fs::path prefix = fs::canonical(temporary.path());
  const auto find_in = [&](const fs::path& folder) {
    setenv(wheel.variable, folder.c_str(), 1);
    return find_library(wheel).value_or(LibraryFolders{});
  };
  write_file(prefix / "include/toy/old.h", "");
  CHECK(find_in(prefix).headers.empty());
  write_file(prefix / "include/toy/new.h", "");
  CHECK(find_in(prefix / "include").headers == prefix / "include");
  CHECK(find_in(prefix).headers == prefix / "include");
  CHECK(find_in(prefix).binaries.empty());
  write_file(prefix / "lib/libtoy.so.1", "");
  CHECK(find_in(prefix).binaries == prefix / "lib");
  CHECK(find_in("").headers.empty());
}

}  // namespace
}  // namespace warpcamp::test
