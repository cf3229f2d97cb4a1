// Linked into every module of a lab. The build names the lab's header and function.
#include <warpcamp/lab/entry.hpp>

#include WARPCAMP_LAB_HEADER

extern "C" [[gnu::visibility("default")]] void warpcamp_entry(warpcamp::harness::Values values,
                                                              Gpu& gpu) {
  warpcamp::harness::call(&lab::WARPCAMP_LAB_FUNCTION, values, gpu);
}
