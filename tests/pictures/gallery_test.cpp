#include "checker/gallery.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

Outcome save_dot(const harness::Case& test_case, const fs::path& folder,
                 const fs::path& input = {}) {
  harness::Gallery gallery;
  gallery.add({}, "dot", {1, 1, 1, {10}});
  gallery.add(test_case, "dot", {1, 1, 1, {20}});
  Outcome outcome;
  gallery.save({.lab = "lab", .input = input, .pictures = folder}, outcome);
  return outcome;
}

}  // namespace

TEST_CASE("the last picture of a name is saved, under the name of the user's file") {
  const User user;
  const Outcome outcome = save_dot({.data = "my cat.png", .content = true}, user.folder());
  CHECK(outcome.pictures.at("dot") == user.folder() / "lab/my cat-dot.png");
  CHECK(harness::read_png(outcome.pictures.at("dot")).at(0, 0) == 20);
  CHECK(entries_of(user.folder() / "lab").size() == 1);
}

TEST_CASE("a picture never replaces the input") {
  const User user;
  const fs::path input = user.save("lab/dot.png", "the user's");
  fs::create_symlink(input, user.folder() / "link.png");
  for (const fs::path& given : {input, user.folder() / "link.png"}) {
    CHECK(save_dot({}, user.folder(), given).pictures.at("dot") == user.folder() / "lab/dot-2.png");
    CHECK(read_file(input) == "the user's");
  }
}

TEST_CASE("a picture that cannot be saved is a note, and no failure") {
  const User user;
  const Outcome outcome = save_dot({}, user.save("a file", ""));
  CHECK(outcome.passed());
  CHECK(outcome.pictures.empty());
  CHECK(outcome.warnings.at(0).message.starts_with("No picture was saved."));
}

}  // namespace warpcamp::test
