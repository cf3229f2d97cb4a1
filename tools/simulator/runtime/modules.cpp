#include "runtime/modules.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "runtime/runtime.hpp"

namespace warpcamp::sim {

class Module {
 public:
  /// An empty name means the program itself.
  explicit Module(const char* name) {
    const LazyArray<char> resolved(realpath(*name == '\0' ? "/proc/self/exe" : name, nullptr));
    path_ = resolved ? resolved.get() : name;
    const std::size_t dot = path_.rfind('.');
    if (dot != std::string::npos && dot > path_.rfind('/') + 1) path_.resize(dot);
  }

  Program& on(int device) {
    if (!programs_[device]) {
      Program* home = device == 0 ? nullptr : &on(0);
      if (device == 0) load();
      programs_[device] = std::make_unique<Program>(syntax_, runtime().devices[device], home);
    }
    return *programs_[device];
  }

  void reset(int device) {
    if (programs_[device]) programs_[device]->reset();
  }

  [[noreturn]] void refuse(const std::string& reason) const {
    reporter().report(
        {FindingKind::unsupported,
         format_text("The simulator cannot use {}.ptx: {}.", path_, reason),
         "Compile one .cu file with --keep for compute_80, and put its PTX beside the program.",
         call_site().user_line()});
  }

 private:
  std::optional<std::string> read(const char* extension) const {
    const std::ifstream file(path_ + extension, std::ios::binary);
    if (!file) return {};
    std::ostringstream text;
    text << file.rdbuf();
    return std::move(text).str();
  }

  void load() {
    std::optional<std::string> text = read(".ptx");
    if (!text) refuse("it cannot be opened");
    text_ = std::move(*text);
    try {
      syntax_ = ptx::parse(text_);
      ptx::add_usage(syntax_, read(".ptxas").value_or(""));
    } catch (const ptx::SyntaxError& error) {
      refuse(error.what());
    }
  }

  std::string path_;  // Without an extension.
  std::string text_;
  ptx::Module syntax_;
  std::array<std::unique_ptr<Program>, max_devices> programs_;
};

namespace {

Modules& registry() { return runtime().modules; }

Module* module_of(void** handle) { return reinterpret_cast<Module*>(handle); }

Allocation& variable_of(const Symbol& symbol, int device) {
  const std::optional<u64> address = symbol.module->on(device).address_of(symbol.name);
  Allocation* allocation = address ? address_space().find(*address) : nullptr;
  if (allocation == nullptr) symbol.module->refuse("it lacks " + demangle(symbol.name));
  return *allocation;
}

}  // namespace

Kernel& find_kernel(const void* host_function) {
  const auto found = registry().kernels.find(host_function);
  if (found == registry().kernels.end()) {
    fail(cudaErrorInvalidDeviceFunction, "the function is not a __global__ one");
  }
  const auto& [module, name] = found->second;
  Kernel* kernel = module->on(host_thread().device).kernel(name);
  if (kernel == nullptr) module->refuse("it lacks " + demangle(name));
  return *kernel;
}

std::function<Program&(int)> open_module(const std::string& path) {
  Module* module = registry().all.emplace_back(std::make_shared<Module>(path.c_str())).get();
  return [module](int device) -> Program& { return module->on(device); };
}

void reset_modules(int device) {
  for (const auto& module : registry().all) module->reset(device);
}

Allocation& find_symbol(const void* host_variable) {
  const auto found = registry().variables.find(host_variable);
  if (found == registry().variables.end()) {
    fail(cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable",
         "Pass the variable itself: not its address, and not its name in quotes.");
  }
  return variable_of(found->second, host_thread().device);
}

}  // namespace warpcamp::sim

using namespace warpcamp::sim;

// As declared in the toolkit's crt/host_runtime.h, which only generated code can include.
#pragma GCC visibility push(default)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  const std::lock_guard lock(runtime().mutex);
  Dl_info info;
  void* object = nullptr;
  dladdr1(wrapper, &info, &object, RTLD_DL_LINKMAP);
  registry().all.push_back(
      std::make_shared<Module>(object == nullptr ? "" : static_cast<link_map*>(object)->l_name));
  return reinterpret_cast<void**>(registry().all.back().get());
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

char __cudaInitModule(void** /*handle*/) { return 1; }

void __cudaUnregisterFatBinary(void** handle) {
  const std::lock_guard lock(runtime().mutex);
  if (reporter().has_ended) return;
  queue().flush();
  const auto is_its = [&](const auto& entry) { return entry.second.module == module_of(handle); };
  std::erase_if(registry().kernels, is_its);
  std::erase_if(registry().variables, is_its);
  // The module itself stays, as a graph may still hold its kernels.
}

void __cudaRegisterFunction(void** handle, const char* host_function, char* /*device_function*/,
                            const char* name, int /*thread_limit*/, uint3* /*thread*/,
                            uint3* /*block*/, dim3* /*block_size*/, dim3* /*grid_size*/,
                            int* /*warp_size*/) {
  const std::lock_guard lock(runtime().mutex);
  registry().kernels[host_function] = {module_of(handle), name};
}

void __cudaRegisterVar(void** handle, char* host_variable, char* /*device_address*/,
                       const char* name, int /*is_extern*/, size_t /*bytes*/, int /*is_constant*/,
                       int /*is_global*/) {
  const std::lock_guard lock(runtime().mutex);
  registry().variables[host_variable] = {module_of(handle), name};
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char* /*device_address*/,
                              const char* name, int /*is_extern*/, size_t /*bytes*/,
                              int /*is_constant*/, int /*is_global*/) {
  const std::lock_guard lock(runtime().mutex);
  const Symbol symbol{module_of(handle), name};
  *host_pointer = reinterpret_cast<void*>(variable_of(symbol, 0).base);
  watch_host_faults();
  registry().variables[*host_pointer] = symbol;
}

}  // extern "C"
#pragma GCC visibility pop
