// Where the simulator's state lives.
#pragma once

#include <algorithm>
#include "memory/address_space.hpp"
#include "memory/symmetric_heap.hpp"
#include "support/progress.hpp"
#include "support/texture.hpp"

namespace warpcamp::sim {

/// It has the limits of a real GPU, by default of compute capability 8.0, but is small, so that
/// grids which are sized by the device stay quick to run.
struct DeviceDescription {
  int major = 8;
  int minor = 0;
  int sm_count = 4;
  u64 memory_bytes = u64{8} << 30;

  unsigned threads_per_block = 1024;  ///< at most 32 warps
  unsigned threads_per_sm = 2048;
  unsigned blocks_per_sm = 32;
  std::array<unsigned, 3> block_size = {1024, 1024, 64};
  std::array<unsigned, 3> grid_size = {2147483647, 65535, 65535};

  unsigned shared_bytes = 48 * 1024;
  unsigned shared_bytes_opt_in = 163 * 1024;
  unsigned shared_bytes_per_sm = 164 * 1024;
  unsigned reserved_shared_bytes = 1024;
  unsigned local_bytes = 512 * 1024;
  unsigned constant_bytes = 64 * 1024;
  unsigned blocks_per_cluster = 8;  ///< twice that for a kernel that opts in
  int registers = 65536;            ///< of a multiprocessor, in four equal parts

  // Nominal. Nothing in the machine depends on them, but programs divide by them.
  int clock_kilohertz = 1'000'000;
  int bus_bits = 256;
  int l2_bytes = 1 << 20;

  /// For code that was compiled for `capability`, with the limits of a GPU of `limits_of`.
  static DeviceDescription of(int capability, int limits_of);
};

inline constexpr int hopper = 90;

/// What the devices of one host share. Addresses are unified and a race may span two devices, so
/// that includes the address space and the observers.
struct Platform {
  Platform() {
    reporter.witness = [this](const Diagnostic& finding, bool is_warning) {
      notify(observers, &Observer::on_finding, finding, is_warning);
    };
  }

  Reporter reporter;
  Observers observers;
  AddressSpace memory{observers, reporter};
  Sites sites;
  Progress progress;
  std::optional<Ranks> ranks;              ///< if this process is one of several
  std::optional<SymmetricHeap> symmetric;  ///< once they have started NVSHMEM
  std::map<u64, Texture> textures;         ///< and surfaces, by their handles

  u64 seed = 0;
  u64 launches = 0;  ///< since the seed was set, so that each draws another order

  std::string trace_file;  ///< empty unless a trace is being recorded
  u64 traced_steps = 0;

  u64 timer = 0;               ///< what %clock and %globaltimer read
  u64 instruction_budget = 0;  ///< for warp_instructions; 0 for no limit
  u64 warp_instructions = 0;
  u64 lane_instructions = 0;
  bool is_configured = false;  ///< someone may call take_activity(), so records are worth keeping

  /// The site's line or, in a kernel with no line of the user's own, that of its launch.
  SourceLine line_of(const Work& work, Site site) const {
    return site == unknown_site ? work.origin.user_line() : sites.line(site);
  }
};

struct Device {
  /// What the program has set, and a reset undoes.
  struct Settings {
    u32 enabled_peers = 0;  ///< one bit each
    unsigned flags = 0;
    std::array<std::size_t, 7> limits = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};  ///< by cudaLimit
  };

  Platform& platform;
  int number = 0;
  DeviceDescription description;
  Settings settings;
  u64 heap_bytes = 0;  ///< that kernels have allocated

  u64 stack_limit() const { return settings.limits[0]; }
  u64 heap_limit() const { return settings.limits[2]; }
  u64 free_bytes() const {
    return description.memory_bytes -
           std::min(description.memory_bytes, platform.memory.used_bytes(number));
  }

  /// Null if there is no room. One that has a name from the start is the simulator's or a module's.
  Allocation* allocate(Allocation::Kind kind, u64 bytes, const std::string& name = "") {
    const bool on_host = kind == Allocation::Kind::pinned || kind == Allocation::Kind::managed;
    const bool takes_room = kind != Allocation::Kind::device || platform.memory.stores_device_bytes;
    if (takes_room && bytes > (on_host ? description.memory_bytes : free_bytes())) return nullptr;
    return platform.memory.allocate(kind, bytes, number, name);
  }
};

}  // namespace warpcamp::sim
