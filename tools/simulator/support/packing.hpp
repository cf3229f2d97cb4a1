// Values as bytes, for another process of the same program.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace warpcamp::sim {

/// A string, or else a value that can be copied byte by byte.
template <class Value>
void pack(std::string& bytes, const Value& value) {
  if constexpr (std::is_same_v<Value, std::string>) {
    pack(bytes, value.size());
    bytes += value;
  } else {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
}

/// Takes one off the front.
template <class Value>
Value unpack(std::string_view& bytes) {
  Value value{};
  if constexpr (std::is_same_v<Value, std::string>) {
    const auto size = unpack<std::size_t>(bytes);
    value = bytes.substr(0, size);
    bytes.remove_prefix(value.size());
  } else {
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
  }
  return value;
}

}  // namespace warpcamp::sim
