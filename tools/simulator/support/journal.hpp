// A record of what the devices were made to do, from which another process can do it again.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "support/work.hpp"

namespace warpcamp::sim {

struct JournalEntry {
  enum class Type : u32 {
    allocation,  ///< `name` is a variable's symbol, or else what the caller has named it
    put,         ///< `data`, over and over, fills `bytes` at `address`
    copy,        ///< from `source`
    texture,     ///< `data`, whose handle is `address`
    launch,      ///< of the kernel `name`, with `data` for arguments and `bytes` of shared memory
    image,       ///< `data` is a module that was given to the driver
  };

  struct Numbers {
    Type type{};
    u32 device = 0;
    u64 address = 0;
    u64 bytes = 0;
    u64 source = 0;  ///< of a copy; for a launch, the identity of its module
    u32 kind = 0;    ///< an allocation's, or whether a launch is cooperative
    std::array<u32, 3> grid{};
    std::array<u32, 3> block{};
    std::array<u32, 3> cluster{};
    u32 unused = 0;
    u32 name_bytes = 0;
    u64 data_bytes = 0;
  } numbers;
  std::string_view name;
  std::string_view data;

  void append_to(std::string& journal) const {
    Numbers sized = numbers;
    sized.name_bytes = name.size();
    sized.data_bytes = data.size();
    journal.append(reinterpret_cast<const char*>(&sized), sizeof sized).append(name).append(data);
  }

  /// Takes one off the front, unless that is cut short.
  static std::optional<JournalEntry> take(std::string_view& journal) {
    JournalEntry entry;
    if (journal.size() < sizeof(Numbers)) return {};
    std::memcpy(&entry.numbers, journal.data(), sizeof(Numbers));
    journal.remove_prefix(sizeof(Numbers));
    entry.name = journal.substr(0, entry.numbers.name_bytes);
    entry.data = journal.substr(entry.name.size(), entry.numbers.data_bytes);
    journal.remove_prefix(entry.name.size() + entry.data.size());
    return entry.data.size() == entry.numbers.data_bytes ? std::optional(entry) : std::nullopt;
  }
};

}  // namespace warpcamp::sim
