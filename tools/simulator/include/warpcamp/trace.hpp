// What the simulator records for a debugger: records, in the order in which things happened. One
// refers to another by its place among those of its type. Only one build ever reads what it wrote.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

namespace warpcamp::trace {

using Id = std::uint32_t;
inline constexpr Id none = UINT32_MAX;

inline constexpr std::size_t most_megabytes = 60;
/// Of what a copy or the host writes. The rest is known only once a kernel has touched it.
inline constexpr std::size_t most_filled_bytes = 1 << 20;
/// In a warp's local memory, each lane's part is so far from the last.
inline constexpr std::uint64_t lane_distance = std::uint64_t{1} << 32;

/// A number for each lane of a warp. Nearly all rise evenly, and then two numbers say it all.
struct Row {
  std::uint64_t first = 0;
  std::uint64_t stride = 0;
  std::vector<std::uint64_t> uneven;

  std::uint64_t operator[](int lane) const {
    return uneven.empty() ? first + stride * lane : uneven.at(lane);
  }
  auto fields() { return std::tie(first, stride, uneven); }
};

// The source, as the compiler describes it.

struct Line {
  std::string file;
  int number = 0;

  auto fields() { return std::tie(file, number); }
};

struct Type {
  // clang-format off
  enum class Kind : std::uint8_t {
    opaque, boolean, integer, natural, floating, bfloat, pointer, reference, array, structure
  };
  // clang-format on
  struct Member {
    std::string name;  ///< empty for a base class
    std::uint64_t offset = 0;
    Id type = none;

    auto fields() { return std::tie(name, offset, type); }
  };

  Kind kind = Kind::opaque;
  std::string name;
  std::uint64_t bytes = 0;
  Id target = none;  ///< of a pointer or a reference; an array's element
  std::vector<Member> members;

  auto fields() { return std::tie(kind, name, bytes, target, members); }
};

struct Scope {
  Id parent = none;
  std::string function;  ///< empty for a pair of braces
  Id inlined_at = none;  ///< a Line

  auto fields() { return std::tie(parent, function, inlined_at); }
};

struct Variable {
  enum class Role : std::uint8_t { argument, local, global };

  std::string name;
  Id type = none;
  Id scope = none;
  Role role = Role::local;
  bool is_in_memory = false;  ///< its assignments give its address

  auto fields() { return std::tie(name, type, scope, role, is_in_memory); }
};

// What ran.

/// A launch, a copy, a memset, or an access by the host to memory that one of those uses.
struct Work {
  std::string name;
  Id line = none;
  std::string stream;
  Id stream_number = none;  ///< tells apart those that the program has made
  std::string route;        ///< of a copy, as in "to device"
  std::vector<Id> after;    ///< the latest of each stream that is ordered before it
  std::uint64_t bytes = 0;
  std::vector<std::uint32_t> grid;  ///< empty unless it is a kernel
  std::vector<std::uint32_t> block;

  auto fields() {
    return std::tie(name, line, stream, stream_number, route, after, bytes, grid, block);
  }
};

/// A warp's call of one of the user's functions, or of the kernel.
struct Call {
  Id caller = none;
  Id line = none;  ///< these two are the caller's
  Id scope = none;
};

/// Lanes begin a line, or take one up again. With no lanes, a piece of work begins.
struct Step {
  Id work = none;
  Id line = none;
  Id call = none;
  Id scope = none;
  std::uint64_t block = 0;
  std::uint32_t warp = 0;
  std::uint32_t lanes = 0;
  bool resumes = false;
};

struct Assignment {
  Id call = none;
  Id variable = none;
  std::uint32_t lanes = 0;
  Row values;

  auto fields() { return std::tie(call, variable, lanes, values); }
};

/// A warp comes to a barrier of its block, or the barrier lets those that have come go on.
struct Barrier {
  Id work = none;
  std::uint64_t block = 0;
  Id warp = none;  ///< none when it opens
};

// Memory.

struct Region {
  enum class Space : std::uint8_t { global, arguments, shared, local };

  Space space = Space::global;
  std::string name;
  std::uint64_t base = 0;
  std::uint64_t bytes = 0;
  // Whose it is, as far as its space says.
  Id work = none;
  std::uint64_t block = 0;
  std::uint32_t warp = 0;

  auto fields() { return std::tie(space, name, base, bytes, work, block, warp); }
};

/// By the lanes of the latest step or, with no lanes, by its work as a whole.
struct Access {
  enum class Use : std::uint8_t { load, store, atomic, forget };

  Id region = none;
  Use use = Use::load;
  Id line = none;
  std::uint32_t lanes = 0;
  std::uint64_t bytes = 0;  ///< for each lane
  Row offsets;
  std::string values;  ///< lane after lane, as they are afterwards; may be cut short
  bool is_hosts = false;
  // In sectors, or in passes through the banks.
  std::uint8_t cost = 0;
  std::uint8_t ideal_cost = 0;

  auto fields() {
    return std::tie(region, use, line, lanes, bytes, offsets, values, is_hosts, cost, ideal_cost);
  }
};

struct Finding {
  /// Where it happened, and as much as is known of who did it.
  struct Party {
    Id line = none;
    Id work = none;
    std::uint64_t block = 0;
    Id thread = none;
  };

  std::string kind;
  std::string message;
  std::string advice;
  bool is_warning = false;
  std::uint64_t steps_before = 0;  ///< it arose, which may be long before it is reported
  std::uint64_t address = 0;
  std::vector<Party> parties;

  auto fields() {
    return std::tie(kind, message, advice, is_warning, steps_before, address, parties);
  }
};

enum class Mark : std::uint8_t {
  activity_taken,  ///< a check does so before and after its call
  cut,             ///< the trace is full, and the program has been stopped
};

using Record = std::variant<Line, Type, Scope, Variable, Work, Call, Step, Assignment, Barrier,
                            Region, Access, Finding, Mark>;

/// Calls `move(address, bytes)` for each piece of the value, to write it or to read it.
template <class Value>
void transfer(Value& value, auto&& move) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    move(&value, sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto&... field) { (transfer(field, move), ...); }, value.fields());
  } else {
    auto size = static_cast<std::uint32_t>(value.size());
    move(&size, sizeof size);
    value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
      if (size != 0) move(value.data(), size * sizeof value[0]);
    } else {
      for (auto& item : value) transfer(item, move);
    }
  }
}

inline void append(std::string& bytes, Record record) {
  bytes += static_cast<char>(record.index());
  const auto write = [&](const void* piece, std::size_t size) {
    bytes.append(static_cast<const char*>(piece), size);
  };
  std::visit([&](auto& value) { transfer(value, write); }, record);
}

/// Takes a record off the front. None if it is not whole, as when the program has crashed.
template <std::size_t index = 0>
std::optional<Record> take(std::string_view& bytes) {
  if constexpr (index == std::variant_size_v<Record>) {
    return {};
  } else {
    if (bytes.empty() || bytes.front() != index) return take<index + 1>(bytes);
    bytes.remove_prefix(1);
    bool is_whole = true;
    std::variant_alternative_t<index, Record> value{};
    transfer(value, [&](void* piece, std::size_t size) {
      is_whole = is_whole && size <= bytes.size();
      if (is_whole) bytes.remove_prefix(bytes.copy(static_cast<char*>(piece), size));
    });
    return is_whole ? std::optional<Record>(std::move(value)) : std::nullopt;
  }
}

}  // namespace warpcamp::trace
