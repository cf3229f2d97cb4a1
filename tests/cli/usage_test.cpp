#include <algorithm>

#include "saxpy_file.hpp"

namespace warpcamp::test {
namespace {

TEST_CASE("list gives the course in order, without the template or the fixtures") {
  const auto listed = User().run({"list", "--json"}).json();
  CHECK(listed.at("format") == 1);
  std::vector<std::string> ids;
  for (const auto& lab : listed.at("labs")) {
    CHECK_FALSE(lab.at("track").get<std::string>().empty());
    ids.push_back(lab.at("id"));
  }
  CHECK(std::ranges::find(ids, "saxpy") < std::ranges::find(ids, "reduce"));
  CHECK(std::ranges::count(ids, "reduce") == 1);
  CHECK(std::ranges::count(ids, "template") == 0);
}

TEST_CASE("wrong usage exits with 2, and says what is wrong") {
  const User user;
  user.save("large.cu", std::string((1 << 20) + 1, ' '));
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes = {
      {{"frobnicate"}, "frobnicate"},
      {{"check", "saxpy", "--device", "tpu"}, "tpu"},
      {{"check", "saxpy", "--seed", "-1"}, "--seed"},
      {{"check", "saxpy", "--solution", "--starter"}, "excludes"},
      {{"check", "saxpy", "--file", "absent.cu"}, "absent.cu"},
      {{"check", "saxpy", "--file", "."}, "directory"},
      {{"check", "saxpy", "--file", "large.cu"}, "over 1 MB"},
      {{"check", "saxpy", "--input", "absent.png"}, "absent.png"},
      {{"bench", "transpoze"}, "Did you mean transpose?"},
      {{"new", "no-track"}, "TRACK/NAME"},
      {{"new", "hpc/../../escape"}, "TRACK/NAME"},
      {{"new", "hpc/float"}, "reserves"},
      {{"new", "hpc/saxpy"}, "exists already"},
  };
  for (const auto& [arguments, words] : mistakes) {
    const auto printed = user.run(arguments);
    CAPTURE(arguments, printed.err);
    CHECK(printed.status == 2);
    CHECK(printed.err.find(words) != std::string::npos);
  }
}

TEST_CASE("a refusal is JSON too, when JSON is asked for") {
  CHECK(says(User().run({"check", "nonesuch", "--json"}).json().at("error"),
             "no lab called nonesuch"));
}

}  // namespace
}  // namespace warpcamp::test
