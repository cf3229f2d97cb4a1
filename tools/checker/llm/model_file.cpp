#include "checker/llm/model_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include <warpcamp/lab/case.hpp>

namespace warpcamp::harness {

ModelFile::ModelFile(const std::filesystem::path& path) : path_(path) {
  std::error_code error;
  size_ = std::filesystem::file_size(path, error);
  if (error) refuse(fmt::format("cannot be opened: {}.", error.message()));
  descriptor_ = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (descriptor_.get() == -1) refuse(fmt::format("cannot be opened: {}.", std::strerror(errno)));

  if (size_ == 0) refuse("is empty. Fetch it again.");
  constexpr std::string_view pointer = "version https://git-lfs";
  if (read(0, std::min(size_, pointer.size())) == pointer) {
    refuse("is a Git LFS pointer, and not the file itself. Run `git lfs pull` in its folder.");
  }
}

void ModelFile::read(std::size_t offset, std::span<std::byte> destination) const {
  while (!destination.empty()) {
    const ssize_t count = pread(descriptor_.get(), destination.data(), destination.size(),
                                static_cast<off_t>(offset));
    if (count == -1) refuse(fmt::format("cannot be read: {}.", std::strerror(errno)));
    if (count == 0) refuse("is cut short. Fetch it again.");
    offset += count;
    destination = destination.subspan(count);
  }
}

std::string ModelFile::read(std::size_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  read(offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

void ModelFile::refuse(const std::string& predicate) const {
  throw BadInput(path_ + ' ' + predicate);
}

}  // namespace warpcamp::harness
