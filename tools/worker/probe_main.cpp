// Tells the command line about the GPU, so that it need not load the driver itself.
#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <string>

#include "worker/probe.hpp"

namespace {

// The runtime asks the loader for the same name, and so gets the same file.
std::string driver_library() {
  void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  link_map* loaded = nullptr;
  return library != nullptr && dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) == 0
             ? loaded->l_name
             : "";
}

}  // namespace

int main() {
  using namespace warpcamp;
  Probe probe = worker::probe_device(false);
  probe.driver_library = driver_library();
  return dprintf(reply_descriptor, "%s", encode(probe).c_str()) < 0 ? 1 : 0;
}
