#include "runtime/modules.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <ranges>
#include <sstream>

#include "runtime/runtime.hpp"

namespace warpcamp::sim {

class Module {
 public:
  /// An empty name means the program itself. Its first file has NAME.ptx, its second NAME.1.ptx and
  /// so on. With relocatable device code they are all one module.
  explicit Module(const char* name, bool is_linked = false) : is_linked_(is_linked) {
    const LazyArray<char> resolved(realpath(*name == '\0' ? "/proc/self/exe" : name, nullptr));
    path_ = resolved ? resolved.get() : name;
    const std::size_t dot = path_.rfind('.');
    if (dot != std::string::npos && dot > path_.rfind('/') + 1) path_.resize(dot);
    std::ifstream file(path_ + ".ptx");
    for (std::string word; file >> word && word != ".address_size";) {
      if (word.starts_with("sm_"))
        runtime().present(static_cast<int>(std::strtol(&word[3], nullptr, 10)));
    }
  }

  explicit Module(std::string_view image) : is_linked_(true) {
    const std::string_view whole = texts_.emplace_back(image);
    try {
      for (const auto piece : std::views::split(whole, image_separator)) {
        const std::string_view text(piece.begin(), piece.end());
        add(syntax_, text,
            std::string(text.substr(std::min(text.find("ptxas info"), text.size()))));
      }
    } catch (const ptx::SyntaxError& error) {
      refuse(error.what());
    }
    syntax_.image = whole;
    // With no debug information, a function is one scope, so that the debugger has its lines.
    for (ptx::Function& function : syntax_.functions) {
      if (function.types) continue;
      function.types = std::make_shared<std::vector<trace::Type>>();
      function.source_scopes = {{.function = demangle(function.name)}};
    }
    runtime().present(std::max(syntax_.capability, usual_capability));
  }

  void follow(const Module& earlier) {
    if (earlier.path_ == path_) number_ = earlier.number_ + 1;
  }

  Program& on(int device) {
    if (!programs_[device]) {
      Program* home = device == 0 ? nullptr : &on(0);
      if (device == 0) load(syntax_, ".ptx");
      if (texts_.empty()) refuse("it cannot be opened");
      programs_[device] = std::make_unique<Program>(syntax_, runtime().devices[device], home);
    }
    return *programs_[device];
  }

  /// What a GPU would run: NAME.optimised.ptx, where the program's own code is unoptimised.
  Program& optimised_on(int device) {
    Program& own = on(device);
    if (optimised_syntax_.functions.empty()) load(optimised_syntax_, ".optimised.ptx");
    if (optimised_syntax_.functions.empty()) return own;
    if (!optimised_[device])
      optimised_[device] =
          std::make_unique<Program>(optimised_syntax_, runtime().devices[device], nullptr, &own);
    return *optimised_[device];
  }

  void reset(int device) {
    if (programs_[device]) programs_[device]->reset();
  }

  [[noreturn]] void refuse(const std::string& reason) const {
    if (path_.empty())
      report_unsupported_call(
          format_text("a module that is not PTX which it can read ({})", reason).c_str());
    reporter().report(
        {FindingKind::unsupported,
         format_text("The simulator cannot use {}: {}.", file_of(number_, ".ptx"), reason),
         "Compile with --keep, and put the PTX beside the program.", call_site().user_line()});
  }

 private:
  std::string file_of(int number, const char* extension) const {
    return path_ + (number == 0 ? "" : format_text(".{}", number)) + extension;
  }

  std::optional<std::string> read(int number, const char* extension) const {
    const std::ifstream file(file_of(number, extension), std::ios::binary);
    if (!file) return {};
    std::ostringstream text;
    text << file.rdbuf();
    return std::move(text).str();
  }

  static void add(ptx::Module& syntax, std::string_view text, const std::string& listing) {
    ptx::Module part = ptx::parse(text);
    ptx::add_usage(part, listing);
    ptx::link(syntax, std::move(part));
  }

  void load(ptx::Module& syntax, const char* extension) try {
    if (path_.empty()) return;
    for (int number = number_; const auto text = read(number, extension); ++number) {
      add(syntax, texts_.emplace_back(*text), read(number, ".ptxas").value_or(""));
      if (!is_linked_) break;
    }
  } catch (const ptx::SyntaxError& error) {
    refuse(error.what());
  }

  std::string path_;  // Without an extension; empty for an image.
  int number_ = 0;
  bool is_linked_;
  std::deque<std::string> texts_;
  ptx::Module syntax_;
  std::array<std::unique_ptr<Program>, max_devices> programs_;
  ptx::Module optimised_syntax_;
  std::array<std::unique_ptr<Program>, max_devices> optimised_;
};

namespace {

Modules& registry() { return runtime().modules; }

Module* module_of(void** handle) { return reinterpret_cast<Module*>(handle); }

const char* object_name(void* address) {
  Dl_info info;
  void* object = nullptr;
  dladdr1(address, &info, &object, RTLD_DL_LINKMAP);
  return object == nullptr ? "" : static_cast<link_map*>(object)->l_name;
}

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

const Kernel* optimised_kernel(const void* host_function, int device) {
  const auto found = registry().kernels.find(host_function);
  if (found == registry().kernels.end()) return nullptr;
  return found->second.module->optimised_on(device).kernel(found->second.name);
}

std::function<Program&(int)> open_module(const std::string& path) {
  Module* module = registry().all.emplace_back(std::make_shared<Module>(path.c_str())).get();
  return [module](int device) -> Program& { return module->on(device); };
}

Module& load_image(std::string_view image) {
  announce(&Observer::on_image, image);
  return *registry().all.emplace_back(std::make_shared<Module>(image));
}

Program& program_of(Module& module, int device) { return module.on(device); }

const void* kernel_handle(Module& module, const std::string& name) {
  const Kernel* kernel = module.on(0).kernel(name);
  if (kernel != nullptr) registry().kernels[kernel] = {&module, name};
  return kernel;
}

void present(int capability) {
  const auto lock = runtime().enter();
  runtime().present(capability);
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
  const auto module = std::make_shared<Module>(object_name(wrapper));
  if (registry().latest != nullptr) module->follow(*registry().latest);
  registry().latest = registry().all.emplace_back(module).get();
  return reinterpret_cast<void**>(registry().latest);
}

// nvcc's device linker would call this from a function for each file. Whoever links to the
// simulator writes those.
void warpcamp_register_linked(void (*register_contents)(void**), void* wrapper) {
  const std::lock_guard lock(runtime().mutex);
  if (registry().latest == nullptr)
    registry().latest =
        registry().all.emplace_back(std::make_shared<Module>(object_name(wrapper), true)).get();
  register_contents(reinterpret_cast<void**>(registry().latest));
}

// For the stand-ins of a library that is machine code.
void warpcamp_refuse_call(const char* what) { report_unsupported_call(what); }

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

char __cudaInitModule(void** /*handle*/) { return 1; }

void __cudaUnregisterFatBinary(void** handle) {
  const std::lock_guard lock(runtime().mutex);
  registry().latest = nullptr;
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
