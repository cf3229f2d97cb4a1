// For the header of a lab that names others under "uses" in its lab.json.
#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace warpcamp::harness {

/// Calls the function of the lab `id`, which is in a module of its own. The arguments must have
/// exactly the types of that function's parameters, as nothing converts them.
template <class... Arguments>
void call_part(const char* id, Gpu& gpu, const Arguments&... arguments) {
  const void* const values[] = {static_cast<const void*>(&arguments)...};
  gpu.call_part(id, values, gpu);
}

}  // namespace warpcamp::harness
