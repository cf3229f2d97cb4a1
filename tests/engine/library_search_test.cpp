#include "engine/build/library_search.hpp"

#include <catch2/catch_test_macros.hpp>

#include <cstdlib>

#include "common/text.hpp"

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

TEST_CASE("a lab is told of a library that it declares and that is not there") {
  const TemporaryFolder empty;
  const std::string before = variable("NCCL_HOME");
  setenv("NCCL_HOME", empty.path().c_str(), 1);
  const Lab lab{.libraries = {"curand", "nccl"}};
  CHECK(folders_of_libraries(lab).empty());
  CHECK(contains(absent_library_advice(lab), "NCCL is not there: it has no nccl.h"));
  CHECK(absent_library_advice(Lab{.libraries = {"curand"}}).empty());
  write_file(empty.path() / "include/nccl.h", "");
  CHECK(folders_of_libraries(lab).size() == 1);
  CHECK(absent_library_advice(lab).empty());
  setenv("NCCL_HOME", before.c_str(), 1);
}

}  // namespace
}  // namespace warpcamp::test
