// Launches, and what a program may ask about a kernel.
#include <algorithm>
#include <cstring>
#include <utility>

#include "machine/launch.hpp"
#include "runtime/runtime.hpp"

using namespace warpcamp::sim;

namespace {

// CUDA 13 answers every bad configuration with the plainer code.
constexpr cudaError_t bad_configuration =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

constexpr int nominal_registers = 32;

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  bool is_cooperative = false;
};

// What <<<...>>> has pushed. A stack, because a kernel's argument may itself launch a kernel.
struct Chevrons {
  std::array<std::pair<Configuration, HostTrace>, 8> stack;
  std::size_t depth = 0;
  bool was_popped = false;
};

thread_local Chevrons chevrons;

const DeviceDescription& limits() { return current_device().description; }

u64 dynamic_shared_limit(const Kernel& kernel) {
  const u64 standard = limits().shared_bytes;
  return kernel.dynamic_shared_limit.value_or(standard - std::min(standard, kernel.shared_bytes));
}

void require_shape(const std::string& kernel, const char* name, const Shape& shape,
                   const Shape& most) {
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] >= 1 && shape[axis] <= most[axis]) continue;
    fail(bad_configuration,
         format_text("{} has {}.{} = {}, which must be from 1 to {}", kernel, name, "xyz"[axis],
                     shape[axis], most[axis]),
         shape[axis] == 0 ? "Is the count rounded down? Use (n + size - 1) / size."
                          : "Only the grid's x may be very large. Put the long dimension there, or "
                            "let each thread loop over several elements.");
  }
}

void warn_of_spills(const Kernel& kernel) {
  const auto& [registers, spill_bytes, stack_bytes] = kernel.usage;
  if (spill_bytes == 0) return;
  reporter().warn(
      {FindingKind::spill,
       format_text("Kernel {} has {} registers, and spills {} bytes more to local memory.",
                   kernel.short_name(), registers, spill_bytes),
       "That is right, but slow. Keep fewer values in each thread, or loosen its "
       "__launch_bounds__.",
       call_site().user_line()});
}

std::vector<HostPages> host_pages_of(const Launch& launch) {
  std::vector<HostPages> all;
  for (const Allocation* array : host_memory_of(launch)) {
    if (!runtime().runs_kernels) stop_for_lack_of_results();
    if (const auto pages = pages_within(array, array->base, array->base + array->size, true))
      all.push_back(*pages);
  }
  return all;
}

void submit(const void* function, const Configuration& configuration, void** arguments) {
  const auto& [grid, block, shared_bytes, stream_handle, is_cooperative] = configuration;
  const int device = host_thread().device;
  Stream& stream = queue().stream(stream_handle);
  if (stream.device != device) {
    fail(cudaErrorInvalidResourceHandle,
         format_text("the stream belongs to device {}, and the current device is {}", stream.device,
                     device),
         "Call cudaSetDevice before the launch.");
  }
  const Kernel& kernel = find_kernel(function);
  Launch launch{{{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}}, &kernel, shared_bytes};
  launch.is_cooperative = is_cooperative;
  launch.reachable_devices = current_device().settings.enabled_peers | 1U << device;
  validate_launch(launch);
  for (const Extent& parameter : kernel.function->parameters) {
    launch.arguments.resize(parameter.offset + parameter.bytes);
    std::memcpy(launch.arguments.data() + parameter.offset, out(arguments++), parameter.bytes);
  }
  submit_launch(launch, stream);
}

}  // namespace

void warpcamp::sim::validate_launch(const Launch& launch) {
  const Kernel& kernel = *launch.kernel;
  const std::string name = kernel.short_name();
  const u64 threads = volume(launch.block);
  if (threads > kernel.max_threads) {
    const bool has_bounds = threads <= limits().threads_per_block;
    fail(has_bounds ? cudaErrorInvalidValue : bad_configuration,
         format_text("{} has {} threads in a block, and {} {}", name, threads,
                     has_bounds ? "its __launch_bounds__ allow" : "the limit is",
                     kernel.max_threads),
         "Use smaller blocks and more of them. The grid comes first in <<<grid, block>>>.");
  }
  if (threads > kernel.threads_with_registers()) {
    fail(cudaErrorLaunchOutOfResources,
         format_text("{} needs {} registers in each of {} threads, and a block has enough for {}",
                     name, kernel.usage.registers, threads, kernel.threads_with_registers()),
         "Use smaller blocks, or keep fewer values in each thread. __launch_bounds__ makes the "
         "compiler fit the block, by spilling if it has to.");
  }
  require_shape(name, "blockDim", launch.block, limits().block_size);
  require_shape(name, "gridDim", launch.grid, limits().grid_size);
  if (kernel.shared_bytes > limits().shared_bytes) {
    reject(format_text("{} declares {} bytes of shared memory, and the limit is {}", name,
                       kernel.shared_bytes, limits().shared_bytes),
           "Use smaller tiles, or dynamic shared memory.");
  }
  if (launch.dynamic_shared_bytes > dynamic_shared_limit(kernel)) {
    reject(format_text("{} asks for {} bytes of dynamic shared memory, and its limit is {}", name,
                       launch.dynamic_shared_bytes, dynamic_shared_limit(kernel)),
           "Use less, or raise cudaFuncAttributeMaxDynamicSharedMemorySize with "
           "cudaFuncSetAttribute.");
  }
  const u64 resident =
      limits().sm_count * kernel.blocks_per_sm(threads, launch.dynamic_shared_bytes);
  if (launch.is_cooperative && volume(launch.grid) > resident) {
    fail(cudaErrorCooperativeLaunchTooLarge,
         format_text("{} has {} blocks, and only {} fit on the device at once", name,
                     volume(launch.grid), resident),
         "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor.");
  }
}

void warpcamp::sim::submit_launch(const Launch& launch, Stream& stream) {
  const Kernel& kernel = *launch.kernel;
  Work work{Work::Kind::kernel, "kernel " + kernel.short_name(), kernel.name, volume(launch.grid)};
  work.threads = work.blocks * volume(launch.block);
  work.registers = kernel.usage.registers;
  work.spill_bytes = kernel.usage.spill_bytes;
  warn_of_spills(kernel);
  const std::vector<HostPages> pages = host_pages_of(launch);
  if (!runtime().runs_kernels) {
    // Enough to have seen every kind of launch, and an end for a loop that waits for a result.
    if (constexpr u64 most = 2000; ++runtime().skipped_launches > most) stop_for_lack_of_results();
    return;
  }
  const auto run = [launch](const WorkPointer& queued) { run_kernel(launch, queued); };
  queue().submit(stream, {run, std::move(work), pages, !pages.empty()});
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  // The stack at this point leads to the kernel's definition; the one at <<<...>>>, to the launch.
  if (std::exchange(chevrons.was_popped, false)) {
    host_thread().launch_site = &chevrons.stack[chevrons.depth].second;
  }
  const cudaError_t result =
      api([&] { submit(function, {grid, block, shared_bytes, stream}, arguments); },
          FindingKind::launch_error);
  host_thread().launch_site = nullptr;
  return result;
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
  return api([&] { submit(function, {grid, block, shared_bytes, stream, true}, arguments); },
             FindingKind::launch_error);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  const auto launch = [&] {
    Configuration configuration{out(config).gridDim, config->blockDim, config->dynamicSmemBytes,
                                config->stream};
    for (unsigned i = 0; i < config->numAttrs; ++i) {
      const cudaLaunchAttribute& attribute = config->attrs[i];
      if (attribute.id == cudaLaunchAttributeClusterDimension) report_unsupported_call("clusters");
      if (attribute.id == cudaLaunchAttributeCooperative) {
        configuration.is_cooperative = attribute.val.cooperative != 0;
      }
    }
    submit(function, configuration, arguments);
  };
  return api(launch, FindingKind::launch_error);
}

// What nvcc generates for <<<...>>>, as declared in the toolkit's crt/ headers.
#pragma GCC visibility push(default)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     CUstream_st* stream) {
  if (chevrons.depth == chevrons.stack.size()) report_unsupported_call("launches nested so deeply");
  chevrons.stack[chevrons.depth++] = {{grid, block, shared_bytes, stream},
                                      HostTrace::capture(runtime().host_lines)};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       void* stream) {
  const auto pop = [&] {
    if (chevrons.depth == 0) fail(cudaErrorMissingConfiguration, "the call has no <<<...>>>");
    const Configuration& configuration = chevrons.stack[--chevrons.depth].first;
    chevrons.was_popped = true;
    *grid = configuration.grid;
    *block = configuration.block;
    *shared_bytes = configuration.shared_bytes;
    *static_cast<cudaStream_t*>(stream) = configuration.stream;
  };
  return api(pop, FindingKind::launch_error, "cudaLaunchKernel");
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(function));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

}  // extern "C"
#pragma GCC visibility pop

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return api([&] {
    const Kernel& kernel = find_kernel(function);
    out(attributes) = {};
    attributes->sharedSizeBytes = kernel.shared_bytes;
    attributes->localSizeBytes = kernel.function->locals.bytes;
    attributes->maxThreadsPerBlock =
        static_cast<int>(std::min(kernel.max_threads, kernel.threads_with_registers()));
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(kernel));
    attributes->numRegs =
        kernel.usage.registers != 0 ? static_cast<int>(kernel.usage.registers) : nominal_registers;
    attributes->ptxVersion = attributes->binaryVersion = 10 * limits().major + limits().minor;
    attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return api([&] {
    Kernel& kernel = find_kernel(function);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return;
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
      report_unsupported_call("clusters");
    if (value < 0 || value + kernel.shared_bytes > limits().shared_bytes_opt_in) {
      reject(
          format_text("{} bytes of dynamic and {} of static shared memory exceed the limit of {}",
                      value, kernel.shared_bytes, limits().shared_bytes_opt_in));
    }
    kernel.dynamic_shared_limit = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache /*preference*/) {
  return api([&] { find_kernel(function); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared_bytes) {
  return api([&] {
    if (threads <= 0) reject(format_text("a block cannot have {} threads", threads));
    const Kernel& kernel = find_kernel(function);
    const bool fits = shared_bytes <= dynamic_shared_limit(kernel);
    out(blocks) = fits ? kernel.blocks_per_sm(threads, shared_bytes) : 0;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}
