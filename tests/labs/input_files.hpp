// For the tests of labs that read a file of the user's.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <filesystem>
#include <string>

#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/random.hpp>

namespace warpcamp::test {

inline std::filesystem::path public_file(const std::string& name) {
  const char* folder = std::getenv("WARPCAMP_DATA");
  if (folder == nullptr) SKIP("WARPCAMP_DATA does not name a folder with " + name + '.');
  return std::filesystem::path(folder) / name;
}

/// The message with which `read` refuses its input. Any other exception fails the test.
template <class Read>
std::string refusal_of(const Read& read) {
  try {
    read();
  } catch (const harness::BadInput& error) {
    return error.what();
  }
  return "accepted";
}

/// `bytes` with a few of them replaced, removed or repeated.
inline std::string damaged(std::string bytes, harness::Random& random) {
  for (int left = random.integer(1, 3); left > 0; --left) {
    const int at = random.integer(0, static_cast<int>(bytes.size()) - 1);
    const int kind = random.integer(0, 5);
    if (kind == 0) {
      bytes.erase(at, 1);
    } else if (kind == 1) {
      bytes.insert(at, bytes.substr(at, 8));
    } else {
      bytes[at] = static_cast<char>(kind == 2 ? random.integer('0', '9') : random.integer(0, 255));
    }
  }
  return bytes;
}

}  // namespace warpcamp::test
