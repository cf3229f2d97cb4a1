// Built in place of tokenizer_test.cpp where there is no PCRE2.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <warpcamp/lab/tokenizer.hpp>

#include "model_maker.hpp"

namespace warpcamp::test {

TEST_CASE("without PCRE2, a tokenizer names the package") {
  const TemporaryFolder folder;
  const std::string path =
      put(folder.path() / "tokenizer.json",
          R"({"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}})");
  CHECK_THROWS_WITH(harness::Tokenizer(path), Catch::Matchers::ContainsSubstring("libpcre2-dev"));
}

}  // namespace warpcamp::test
