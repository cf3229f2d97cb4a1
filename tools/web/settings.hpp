// What `warpcamp serve` passes to the server, which is a program of its own: nothing else needs its
// libraries, or has to wait for it to be built.
#pragma once

#include <nlohmann/json.hpp>

#include "engine/check/devices.hpp"

namespace warpcamp::web {

inline constexpr int usual_port = -1;

struct Settings {
  std::string workspace;
  std::string course;
  DeviceChoice device = DeviceChoice::automatic;
  std::size_t memory_mb = 0;
  int port = usual_port;
  bool is_in_container = false;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, workspace, course, device, memory_mb, port,
                                   is_in_container)

}  // namespace warpcamp::web
