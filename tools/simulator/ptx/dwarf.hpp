// The entries of DWARF, which PTX spells out as lists of .b8, .b32 and .b64 values.
#pragma once

#include <map>
#include <optional>

#include "ptx/syntax.hpp"

namespace warpcamp::sim::ptx::dwarf {

// clang-format off
enum Tag : u8 {
  array_type = 0x01, class_type = 0x02, enumeration_type = 0x04, formal_parameter = 0x05,
  lexical_block = 0x0b, member = 0x0d, pointer_type = 0x0f, reference_type = 0x10,
  structure_type = 0x13, union_type = 0x17, inheritance = 0x1c, inlined_subroutine = 0x1d,
  subrange_type = 0x21, base_type = 0x24, subprogram = 0x2e, variable = 0x34, name_space = 0x39,
  rvalue_reference_type = 0x42
};
// clang-format on

struct Entry {
  u64 tag = 0;
  std::string name;
  std::string linkage_name;
  u64 type = 0;  ///< these two and the children are the positions of other entries
  u64 origin = 0;
  std::vector<u64> children;

  u64 bytes = 0;
  u64 count = 0;
  u64 encoding = 0;
  std::optional<u64> member_offset;
  int file = 0;  ///< where it is declared or, if it is inlined, called
  int line = 0;
  std::string_view first;  ///< the labels around its code
  std::string_view end;
  std::vector<Home> homes;
};

/// By position; the first is the whole file's.
using Entries = std::map<u64, Entry>;

/// Gives none if it cannot follow them.
Entries read_entries(const Sections& sections);

}  // namespace warpcamp::sim::ptx::dwarf
