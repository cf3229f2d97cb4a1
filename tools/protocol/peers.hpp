// The names under which a lab's peer is timed. Everything else is measured against the faster one.
#pragma once

#include <string_view>

namespace warpcamp {

/// The same source as "vendor", built with the CCCL that `bench --cccl` names.
inline constexpr const char* newer_cccl_peer = "vendor-cccl";

constexpr bool names_peer(std::string_view name) {
  return name == "vendor" || name == newer_cccl_peer;
}

}  // namespace warpcamp
