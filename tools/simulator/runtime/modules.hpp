// The modules that nvcc's generated code registers. Only the PTX file beside each one is read.
#pragma once

#include <list>

#include "code/program.hpp"

namespace warpcamp::sim {

class Module {
 public:
  explicit Module(const void* address_inside);

  Program& on(int device);
  [[noreturn]] void refuse(const std::string& reason) const;

 private:
  void load();

  std::string path_;
  std::string text_;
  ptx::Module syntax_;
  std::array<std::unique_ptr<Program>, max_devices> programs_;
};

struct Symbol {
  Module* module;
  std::string name;
};

struct Modules {
  std::list<Module> all;
  std::map<const void*, Symbol> kernels;
  std::map<const void*, Symbol> variables;
};

/// On the current device, from the host's stand-in for a __global__ function. Throws ApiError.
Kernel& find_kernel(const void* host_function);

/// Likewise for a __device__ or __constant__ variable.
Allocation& find_symbol(const void* host_variable);

}  // namespace warpcamp::sim
