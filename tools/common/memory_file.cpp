#include "common/memory_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include <warpcamp/lab/parallel.hpp>

namespace warpcamp {
namespace {

std::shared_ptr<std::byte> map(std::size_t bytes, int protection, int flags, int descriptor,
                               std::size_t offset) {
  const std::size_t lead = offset % whole_pages(1);
  bytes = std::max<std::size_t>(lead + bytes, 1);
  void* address =
      mmap(nullptr, bytes, protection, flags, descriptor, static_cast<off_t>(offset - lead));
  check_system(address == MAP_FAILED ? -1 : 0, "mapping memory");
  return {static_cast<std::byte*>(address) + lead,
          [address, bytes](std::byte*) { munmap(address, bytes); }};
}

}  // namespace

long check_system(long result, const char* action) {
  if (result == -1) throw std::system_error(errno, std::generic_category(), action);
  return result;
}

Descriptor::~Descriptor() {
  if (number_ != -1) close(number_);
}

Mapping::Mapping(std::size_t bytes)
    : data_(map(bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
  madvise(data(), bytes, MADV_HUGEPAGE);
}

Mapping::Mapping(int descriptor, std::size_t offset, std::size_t bytes, Access access)
    : data_(map(bytes, access == Access::write ? PROT_READ | PROT_WRITE : PROT_READ, MAP_SHARED,
                descriptor, offset)) {
  // One thread that faults in gigabytes page by page takes longer than the copy that follows.
  const std::size_t page = whole_pages(1);
  const auto touch = [&](std::size_t first, std::size_t last) {
    const volatile std::byte* pages = data();
    for (std::size_t at = first; at < last; at += page) [[maybe_unused]]
      const auto byte = pages[at];
  };
  harness::in_parallel(bytes, touch, std::size_t{8} << 20);
}

MemoryFile::MemoryFile()
    : file_(check_system(memfd_create("warpcamp", MFD_CLOEXEC | MFD_ALLOW_SEALING),
                         "creating shared memory")) {
  check_system(fcntl(descriptor(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL), "sealing memory");
}

std::size_t MemoryFile::size() const {
  struct stat status{};
  check_system(fstat(descriptor(), &status), "measuring shared memory");
  return status.st_size;
}

void MemoryFile::grow_to(std::size_t bytes) {
  if (bytes <= size()) return;
  check_system(ftruncate(descriptor(), static_cast<off_t>(bytes)), "growing shared memory");
}

void MemoryFile::clear(std::size_t offset, std::size_t bytes) const {
  check_system(fallocate(descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                         static_cast<off_t>(offset), static_cast<off_t>(bytes)),
               "freeing shared memory");
}

Descriptor MemoryFile::read_only() const {
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor());
  return Descriptor(check_system(open(path.c_str(), O_RDONLY | O_CLOEXEC), "sharing memory"));
}

std::string MemoryFile::text() const {
  const std::size_t bytes = size();
  const Mapping view(descriptor(), 0, bytes, Mapping::Access::read);
  return {reinterpret_cast<const char*>(view.data()), bytes};
}

std::size_t whole_pages(std::size_t bytes) {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  return (bytes + page - 1) / page * page;
}

}  // namespace warpcamp
