// Tells the command line about the GPU, so that it need not load the driver itself.
#include <cstdio>

#include "worker/probe.hpp"

int main() {
  using namespace warpcamp;
  return dprintf(reply_descriptor, "%s", encode(worker::probe_device(false)).c_str()) < 0 ? 1 : 0;
}
