// A folder of four IDX files: images and labels, for training and for testing.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/idx.hpp>

namespace warpcamp::harness {

struct LabelledImages {
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::vector<std::uint8_t> pixels;
  std::vector<std::uint8_t> labels;
};

struct Dataset {
  static constexpr std::size_t most_images = 1'000'000;
  static constexpr std::size_t most_pixels = 16'384;

  LabelledImages train;
  LabelledImages test;

  std::size_t classes() const {
    return std::max(std::ranges::max(train.labels), std::ranges::max(test.labels)) + 1;
  }
};

namespace idx_folder {

namespace fs = std::filesystem;

enum class Split { train, test };

// Copies of these data sets differ in their names: train-images-idx3-ubyte.gz,
// train-images.idx3-ubyte, emnist-digits-test-labels-idx1-ubyte.
inline bool is_named_for(const fs::path& file, Split split, const std::string& content) {
  std::string name = file.filename();
  for (char& letter : name) letter = std::tolower(static_cast<unsigned char>(letter));
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  const auto has = [&](const std::string& word) { return name.find(word) != std::string::npos; };
  return !name.starts_with('.') && (name.ends_with("ubyte") || name.ends_with("idx")) &&
         has(content) && (split == Split::train ? has("train") : has("t10k") || has("test"));
}

inline std::pair<std::string, IdxArray> read_part(const fs::path& folder, Split split,
                                                  const std::string& content) {
  std::vector<std::string> files;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    std::error_code ignored;
    if (entry.is_regular_file(ignored) && is_named_for(entry, split, content)) {
      files.push_back(entry.path());
    }
  }
  if (error) throw BadInput(folder.string() + " cannot be read: " + error.message() + '.');
  const std::string part = (split == Split::train ? "training " : "test ") + content;
  if (files.empty()) {
    throw BadInput(folder.string() + " has no " + part + ": a file named like " +
                   (split == Split::train ? "train-" : "t10k-") + content +
                   (content == "images" ? "-idx3" : "-idx1") + "-ubyte, with or without .gz.");
  }

  // A file often lies beside its unpacked copy, and then either will do.
  std::ranges::sort(files);
  IdxArray array = read_idx(files.front());
  const auto other = std::find_if(files.begin() + 1, files.end(),
                                  [&](const std::string& file) { return read_idx(file) != array; });
  if (other != files.end()) {
    throw BadInput(files.front() + " and " + *other + " could both be the " + part +
                   ", and they differ. Keep one data set in a folder.");
  }
  return {files.front(), std::move(array)};
}

inline LabelledImages read_split(const fs::path& folder, Split split) {
  using std::to_string;
  auto [image_file, images] = read_part(folder, split, "images");
  auto [label_file, labels] = read_part(folder, split, "labels");
  const std::size_t count = images.shape[0];
  const std::size_t pixels = images.values.size() / count;
  if (images.shape.size() < 2) {
    throw BadInput(image_file + " is a list of single values, like labels, and not of images.");
  }
  if (labels.values.size() != labels.shape[0]) {
    throw BadInput(label_file + " has several values for each sample, where a label is one.");
  }
  if (labels.shape[0] != count) {
    throw BadInput(image_file + " has " + to_string(count) + " images, but " + label_file +
                   " has " + to_string(labels.shape[0]) + " labels. Are they from one data set?");
  }
  if (count > Dataset::most_images || pixels > Dataset::most_pixels) {
    throw BadInput(image_file + " has " + to_string(count) + " images of " + to_string(pixels) +
                   " pixels. The limit is " + to_string(Dataset::most_images) + " images of " +
                   to_string(Dataset::most_pixels) + '.');
  }
  return {images.shape[1], pixels / images.shape[1], std::move(images.values),
          std::move(labels.values)};
}

}  // namespace idx_folder

/// Throws BadInput unless the four files are there, whole, within the limits, and agree.
inline Dataset read_dataset(const std::string& folder) {
  using namespace idx_folder;
  if (std::error_code error; !fs::is_directory(folder, error)) {
    throw BadInput(folder + " is not a folder. Name the folder that holds the four IDX files.");
  }
  Dataset dataset{read_split(folder, Split::train), read_split(folder, Split::test)};
  const auto size_of = [](const LabelledImages& images) {
    return std::to_string(images.rows) + " x " + std::to_string(images.cols);
  };
  if (size_of(dataset.train) != size_of(dataset.test)) {
    throw BadInput(folder + " has training images of " + size_of(dataset.train) +
                   " pixels, but test images of " + size_of(dataset.test) + '.');
  }
  if (std::ranges::min(dataset.train.labels) == std::ranges::max(dataset.train.labels)) {
    throw BadInput(folder +
                   " gives every training image the same label: there is nothing to learn.");
  }
  return dataset;
}

}  // namespace warpcamp::harness
