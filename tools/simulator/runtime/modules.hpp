// The modules that nvcc's generated code registers, of which only the PTX file beside each one is
// read, and those that a program gives the driver as PTX text.
#pragma once

#include <functional>
#include "code/program.hpp"

namespace warpcamp::sim {

class Module;

struct Symbol {
  Module* module;
  std::string name;
};

struct Modules {
  std::vector<std::shared_ptr<Module>> all;
  Module* latest = nullptr;  ///< to be registered, unless one has been unloaded since
  std::map<const void*, Symbol> kernels;
  std::map<const void*, Symbol> variables;
};

/// On the current device, from the host's stand-in for a __global__ function. Throws ApiError.
Kernel& find_kernel(const void* host_function);

/// The same kernel as a GPU would run it, or null.
const Kernel* optimised_kernel(const void* host_function, int device);

/// A __device__ or __constant__ variable, on the current device. Throws ApiError.
Allocation& find_symbol(const void* host_variable);

/// Takes the PTX beside a module that is not loaded. Gives its program on each device.
std::function<Program&(int)> open_module(const std::string& path);

/// Between the PTX texts of an image that are to be linked.
inline constexpr char image_separator = '\f';

/// A text of `image` may end in a comment with what `ptxas -v` has printed for it.
Module& load_image(std::string_view image);
Program& program_of(Module& module, int device);

/// What stands for a kernel of such a module, as the host's function does for others; or null.
const void* kernel_handle(Module& module, const std::string& name);

/// Puts every module on the device back as it was when it was loaded.
void reset_modules(int device);

}  // namespace warpcamp::sim
