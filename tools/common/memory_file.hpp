// Memory that two processes share through a file descriptor.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

namespace warpcamp {

/// Throws std::system_error, naming `action`, if a system call returned -1.
long check_system(long result, const char* action);

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_ = -1;
};

/// A view of part of a file, or of fresh private memory.
class Mapping {
 public:
  enum class Access { read, write };

  Mapping() = default;
  explicit Mapping(std::size_t bytes);
  Mapping(int descriptor, std::size_t offset, std::size_t bytes, Access access);

  std::byte* data() const { return data_.get(); }

 private:
  std::shared_ptr<std::byte> data_;
};

/// A file in memory that can only grow, so that the other process cannot pull pages from under us.
class MemoryFile {
 public:
  MemoryFile();

  int descriptor() const { return file_.get(); }
  std::size_t size() const;
  void grow_to(std::size_t bytes);
  /// Frees whole pages, which then read as zeros.
  void clear(std::size_t offset, std::size_t bytes) const;

  /// A second descriptor for the file, through which it cannot be changed.
  Descriptor read_only() const;

  std::string text() const;

 private:
  Descriptor file_;
};

/// Rounds up to a multiple of the page size.
std::size_t whole_pages(std::size_t bytes);

}  // namespace warpcamp
