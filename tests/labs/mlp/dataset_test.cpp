#ifdef WARPCAMP_HAS_ZLIB

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include <warpcamp/lab/random.hpp>

#include "ai/mlp/baseline.hpp"
#include "ai/mlp/dataset.hpp"
#include "common/text.hpp"
#include "learning/idx_maker.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using harness::read_dataset;

// Noisy images of 3 x 2 pixels, sorted by their label, which says which row is bright.
void save_split(const User& user, const std::string& split, unsigned count) {
  const auto noise = harness::Random(count).integers(0, 60);
  std::string pixels;
  std::string labels;
  for (unsigned i = 0; i < count; ++i) {
    const unsigned label = 3 * i / count;
    labels += static_cast<char>(label);
    for (unsigned k = 0; k < 6; ++k) {
      pixels += static_cast<char>(noise(pixels.size()) + (k / 2 == label ? 190 : 0));
    }
  }
  user.save("rows/" + split + "-images-idx3-ubyte", idx({count, 3, 2}, pixels));
  user.save("rows/" + split + "-labels-idx1-ubyte.gz", gzipped(idx({count}, labels)));
}

fs::path save_dataset(const User& user) {
  save_split(user, "train", 96);
  save_split(user, "t10k", 30);
  return user.folder() / "rows";
}

fs::path fashion_mnist() {
  const char* data = std::getenv("WARPCAMP_DATA");
  for (const char* parent : {data, "/usr/share/datasets"}) {
    if (parent != nullptr && fs::exists(fs::path(parent) / "fashion-mnist")) {
      return fs::path(parent) / "fashion-mnist";
    }
  }
  SKIP("There is no fashion-mnist in WARPCAMP_DATA, and no package dataset-fashion-mnist.");
  return {};
}

}  // namespace

TEST_CASE("a data set is found among copies, other spellings and a system's own files") {
  const User user;
  const fs::path folder = save_dataset(user);
  const harness::Dataset clean = read_dataset(folder);
  CHECK(clean.classes() == 3);
  CHECK(clean.train.rows == 3);
  CHECK(clean.train.cols == 2);

  const std::string images = read_file(folder / "train-images-idx3-ubyte");
  user.save("rows/train-images-idx3-ubyte.gz", gzipped(images));
  user.save("rows/._train-images-idx3-ubyte", "resource fork");
  user.save("rows/train-images-idx3-ubyte:Zone.Identifier", "[ZoneTransfer]");
  fs::rename(folder / "t10k-images-idx3-ubyte", folder / "Mine-TEST-images.idx3-ubyte");
  const harness::Dataset messy = read_dataset(folder);
  CHECK(messy.train.pixels == clean.train.pixels);
  CHECK(messy.test.pixels == clean.test.pixels);
}

TEST_CASE("files that do not make one data set are refused with the cause") {
  const auto refusal_with = [](const std::string& name, const std::string& bytes) -> std::string {
    const User user;
    const fs::path folder = save_dataset(user);
    user.save(folder / name, bytes);
    if (bytes.empty()) fs::remove(folder / name);
    try {
      read_dataset(folder);
    } catch (const harness::BadInput& error) {
      return error.what();
    }
    return "accepted";
  };
  const std::string labels = "train-labels-idx1-ubyte.gz";
  const std::string images = "t10k-images-idx3-ubyte";
  CHECK_THAT(refusal_with(labels, ""), ContainsSubstring("has no training labels"));
  CHECK_THAT(refusal_with(labels, idx({2}, "ab")), ContainsSubstring("has 96 images, but"));
  CHECK_THAT(refusal_with(labels, idx({96}, std::string(96, 1))), ContainsSubstring("same label"));
  CHECK_THAT(refusal_with(labels, idx({96, 2}, std::string(192, 1))),
             ContainsSubstring("several values"));
  CHECK_THAT(refusal_with(images, idx({30}, std::string(30, 1))), ContainsSubstring("like labels"));
  CHECK_THAT(refusal_with(images, idx({30, 2, 3}, std::string(180, 1))),
             ContainsSubstring("of 2 x 3"));
  CHECK_THAT(refusal_with(images, idx({30, 129, 128}, std::string(30 * 129 * 128, 1))),
             ContainsSubstring("The limit"));
  CHECK_THAT(refusal_with("other-train-labels.idx", idx({2}, "ab")),
             ContainsSubstring("they differ"));
  CHECK_THROWS_WITH(read_dataset(User().save("file", "x")), ContainsSubstring("not a folder"));
}

#ifdef WARPCAMP_HAS_GD
TEST_CASE("mlp learns from a user's folder, though it is sorted by class") {
  need_a_device();
  const User user;
  const std::string folder = save_dataset(user).string() + '/';
  const Printed printed = user.run({"check", "mlp", "--solution", "--input", folder, "--json"});
  INFO(printed.out << printed.err);
  REQUIRE(printed.status == 0);
  CHECK(printed.json()["results"]["accuracy"].get<double>() == 1);
  CHECK((contains(printed.out, "rows-loss.png") || contains(printed.out, "libpng")));
}
#endif

TEST_CASE("a network has to beat guessing, as far as the data can be learnt") {
  const User user;
  harness::Dataset data = read_dataset(save_dataset(user));
  CHECK(harness::nearest_mean_accuracy(data) == 1);
  CHECK(harness::least_accuracy_on(data) > 1.0 / 3);
  std::ranges::fill(data.train.pixels, 0);
  CHECK(harness::least_accuracy_on(data) < 1.0 / 3);
}

TEST_CASE("Fashion-MNIST is read whole") {
  const harness::Dataset dataset = read_dataset(fashion_mnist());
  CHECK(dataset.classes() == 10);
  CHECK(dataset.train.pixels.size() == 60'000 * 28 * 28);
  for (int label = 0; label < 10; ++label) {
    CHECK(std::ranges::count(dataset.train.labels, label) == 6000);
    CHECK(std::ranges::count(dataset.test.labels, label) == 1000);
  }
}

TEST_CASE("mlp reaches an accuracy of 0.86 on Fashion-MNIST's test set") {
  const Printed printed = User().run(
      {"check", "mlp", "--solution", "--device", "gpu", "--input", fashion_mnist(), "--json"});
  if (printed.status == 3) SKIP("This needs a GPU.");
  INFO(printed.out << printed.err);
  REQUIRE(printed.status == 0);
  CHECK(printed.json()["results"]["accuracy"].get<double>() >= 0.86);
}

}  // namespace warpcamp::test

#endif
