// How a module is called without the caller knowing the lab's signature.
#pragma once

#include <cstddef>
#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>

#include <warpcamp/lab/gpu.hpp>

namespace warpcamp::harness {

/// Each element points to one argument's value, as for cudaLaunchKernel.
using Values = const void* const*;

/// The one symbol that a module exports.
using Entry = void(Values values, Gpu& gpu);
inline constexpr const char* entry_name = "warpcamp_entry";

template <class T>
T load(const void* value) {
  T result;
  std::memcpy(static_cast<void*>(&result), value, sizeof(T));
  return result;
}

/// Calls `function` with `values` as its leading arguments, and then `gpu`.
template <class... Parameters>
void call(void (*function)(Parameters...), Values values, Gpu& gpu) {
  [&]<std::size_t... index>(std::index_sequence<index...>) {
    function(load<std::tuple_element_t<index, std::tuple<Parameters...>>>(values[index])..., gpu);
  }(std::make_index_sequence<sizeof...(Parameters) - 1>{});
}

}  // namespace warpcamp::harness
