#include "engine/build/libraries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/text.hpp"

namespace warpcamp {
namespace {

constexpr auto known_libraries = std::to_array<Library>({
    {"thrust", "Thrust", ""},
    {"cub", "CUB", ""},
    {"cublas", "cuBLAS", "libcublas-dev"},
    {"cusparse", "cuSPARSE", "libcusparse-dev"},
    {"cusolver", "cuSOLVER", "libcusolver-dev"},
    {"cufft", "cuFFT", "libcufft-dev"},
    {"curand", "cuRAND", "libcurand-dev"},
    {"cudnn", "cuDNN", "libcudnn-dev"},
    {"nccl", "NCCL", "nccl",
     Wheel{"nvidia-nccl-cu13", "nvidia/nccl", "nccl.h", "NCCL_HOME", "libnccl.so.2"}},
    {"nvshmem", "NVSHMEM", "libnvshmem-static",
     Wheel{"nvidia-nvshmem-cu13", "nvidia/nvshmem", "nvshmemx.h", "NVSHMEM_HOME",
           "libnvshmem_host.so.3", "nvshmem_device"}},
    {"cccl", "CCCL 3.5", "",
     Wheel{"nvidia-cuda-cccl", "nvidia/cu13", "cuda/std/__pstl/cuda/ensure_current_context.h",
           "WARPCAMP_CCCL", ""}},
});

bool has_kernel_from(const Library& library, const std::vector<std::string>& entries) {
  const std::string mangled = fmt::format("N{}{}", library.id.size(), library.id);
  return std::ranges::any_of(entries, [&](const std::string& entry) {
    // Thrust's algorithms run as CUB's kernels, with Thrust's types among their arguments.
    const bool from_either = contains(entry, "_ZN3cub") || contains(entry, "_ZN6thrust");
    return from_either && contains(entry, mangled);
  });
}

}  // namespace

std::vector<Library> all_libraries() { return {known_libraries.begin(), known_libraries.end()}; }

std::map<std::string, std::string> input_libraries() {
  return {{"pcre2", "pcre2"}, {"png", "libpng"}};
}

std::vector<Library> libraries_used(const std::string& ptx, const std::string& imports) {
  auto entries = split_lines(ptx);
  // Merely including CUB makes the empty kernel with which it asks for the PTX version.
  std::erase_if(entries, [](const std::string& line) {
    return !contains(line, ".entry ") || contains(line, "EmptyKernel");
  });
  std::vector<Library> used;
  for (const Library& library : known_libraries) {
    const bool is_used = library.is_binary() ? contains(imports, fmt::format(" U {}", library.id))
                                             : has_kernel_from(library, entries);
    if (is_used) used.push_back(library);
  }
  return used;
}

std::string missing_library_advice(const std::string& log) {
  for (const Library& library : known_libraries) {
    for (const char* header : {".h", "_v2.h", "_kernel.h"}) {
      const bool is_absent =
          contains(log, fmt::format(" {}{}: No such file", library.id, header)) ||
          contains(log, fmt::format("cannot find -l{}", library.id));
      if (!library.is_binary() || !is_absent) continue;
      return fmt::format("{} is not installed. The conda-forge package {} adds it.", library.name,
                         library.package);
    }
  }
  return {};
}

}  // namespace warpcamp
