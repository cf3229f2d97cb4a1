#include "checker/llm/safetensors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <set>

#include <warpcamp/lab/case.hpp>

#include "checker/llm/json_field.hpp"
#include "common/files.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

static_assert(std::endian::native == std::endian::little, "as all numbers in the format are");

constexpr std::int64_t most_tensor_bytes = std::int64_t{1} << 40;
constexpr std::size_t most_tensor_files = 256;

// The tensors must follow each other from `start` to the end of the file. That leaves a false
// header little room, as the format has no checksum.
void require_tiling(const StoredTensors& tensors, const ModelFile& file, std::size_t start) {
  std::multiset<std::pair<std::size_t, std::size_t>> places;
  for (const auto& [name, tensor] : tensors) places.emplace(tensor.offset, tensor.bytes);
  std::size_t end = start;
  for (const auto& [offset, bytes] : places) {
    if (offset < end) file.refuse("has a false header: two tensors overlap.");
    if (offset > end) file.refuse("has a false header: there is a gap before a tensor.");
    end += bytes;
  }
  if (file.size() < end) {
    file.refuse(fmt::format(
        "is cut short: it has {} of the {} bytes that its header promises. Fetch it again.",
        with_commas(file.size()), with_commas(end)));
  }
  if (file.size() > end) {
    file.refuse(
        fmt::format("has more than the {} bytes that its header promises.", with_commas(end)));
  }
}

// Eight bytes give the length of a JSON header, whose offsets count from its end.
StoredTensors list_one_file(const fs::path& path) {
  const auto file = std::make_shared<const ModelFile>(path);
  std::uint64_t length = 0;
  file->read(0, std::as_writable_bytes(std::span(&length, 1)));
  if (file->read(sizeof length, 1) != "{") {
    file->refuse("is not a safetensors file, whose ninth byte is '{'.");
  }
  if (length > most_json_megabytes << 20) {
    file->refuse(
        fmt::format("claims a header of over {} MB, which is the limit.", most_json_megabytes));
  }
  const std::size_t start = sizeof length + length;
  const auto header =
      JsonField::parse(file->read(sizeof length, length), "The header of " + file->path());

  StoredTensors tensors;
  for (const auto& [name, entry] : header.members()) {
    if (name == "__metadata__") continue;
    const auto offsets = entry["data_offsets"].items();
    if (offsets.size() != 2) entry["data_offsets"].refuse("must be a start and an end");
    const std::int64_t first = offsets[0].integer(0, most_tensor_bytes);
    const std::int64_t last = offsets[1].integer(first, most_tensor_bytes);
    StoredTensor& tensor = tensors[name];
    tensor.file = file;
    tensor.offset = start + first;
    tensor.bytes = last - first;
    tensor.type = entry["dtype"].text();
    for (const JsonField& extent : entry["shape"].items()) {
      tensor.extents.push_back(extent.integer(0, most_tensor_bytes));
    }
  }
  require_tiling(tensors, *file, start);
  return tensors;
}

StoredTensors list_indexed_files(const fs::path& index) {
  const JsonField places = JsonField::read(index)["weight_map"];
  std::set<std::string> files;
  for (const auto& [name, file] : places.members()) {
    if (contains(file.text(), "/")) file.refuse("must name a file in the same folder");
    files.insert(file.text());
  }
  if (files.empty() || files.size() > most_tensor_files) {
    places.refuse(fmt::format("must name from 1 to {} files", most_tensor_files));
  }

  StoredTensors tensors;
  for (const std::string& file : files) {
    for (auto& [name, tensor] : list_one_file(index.parent_path() / file)) {
      if (!places[name] || places[name].text() != file) {
        tensor.file->refuse(
            fmt::format("holds {}, which the index does not put there.", in_quotes(name)));
      }
      tensors[name] = std::move(tensor);
    }
  }
  for (const auto& [name, file] : places.members()) {
    if (!tensors.contains(name)) file.refuse("that file has no such tensor");
  }
  return tensors;
}

}  // namespace

StoredTensors list_safetensors(const fs::path& folder) {
  std::error_code absent;
  const fs::path whole = folder / "model.safetensors";
  const fs::path index = folder / "model.safetensors.index.json";
  if (fs::exists(whole, absent)) return list_one_file(whole);
  if (fs::exists(index, absent)) return list_indexed_files(index);
  throw BadInput(folder.string() +
                 " has neither model.safetensors nor model.safetensors.index.json. Weights in "
                 "other formats, such as .bin and .gguf, are not read.");
}

}  // namespace warpcamp::harness
