#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <warpcamp/lab/idx.hpp>

#include "idx_maker.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("an IDX file reads the same gzipped or not, whatever its name says") {
  const User user;
  const std::string bytes = idx({1, 258}, std::string(257, 'a') + '\xFF');
  const auto array = harness::read_idx(user.save("plain.gz", bytes));
  CHECK(array.shape == std::vector<std::size_t>{1, 258});
  CHECK(array.values.size() == 258);
  CHECK(array.values.back() == 255);
  CHECK(harness::read_idx(user.save("packed", gzipped(bytes))) == array);
}

TEST_CASE("a bad IDX file is refused with its cause") {
  const User user;
  const std::string good = idx({2, 3}, "abcdef");
  const std::string packed = gzipped(good);
  std::string damaged = packed;
  damaged[damaged.size() - 6] ^= 1;  // in the checksum
  const std::vector<std::pair<std::string, std::string>> files = {
      {"", "is empty"},
      {"<html>Not found</html>", "not an IDX file"},
      {good.substr(0, good.size() - 1), "5 of the 6 values"},
      {good.substr(0, 9), "within its header"},
      {good + 'g', "more than the 6 values"},
      {damaged, "damaged"},
      {gzipped(packed), "gzipped twice"},
      {idx({1}, "abcd", 0x0D), "only unsigned bytes"},
      {idx({0, 28, 28}, ""), "no values"},
      {idx({65'536, 65'536, 65'536, 65'536}, ""), "the limit"}};
  for (const auto& [bytes, cause] : files) {
    CHECK_THROWS_WITH(harness::read_idx(user.save("file", bytes)), ContainsSubstring(cause));
  }
  for (std::size_t length = 2; length < packed.size(); ++length) {
    CAPTURE(length);
    CHECK_THROWS_WITH(harness::read_idx(user.save("file", packed.substr(0, length))),
                      ContainsSubstring("cut short"));
  }
}

}  // namespace warpcamp::test
