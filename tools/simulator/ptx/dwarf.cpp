#include "ptx/dwarf.hpp"

#include <algorithm>
#include <charconv>

namespace warpcamp::sim::ptx::dwarf {
namespace {

// clang-format off
enum Attribute : u16 {
  at_location = 0x02, at_name = 0x03, at_byte_size = 0x0b, at_low_pc = 0x11, at_high_pc = 0x12,
  at_const_value = 0x1c, at_upper_bound = 0x2f, at_abstract_origin = 0x31, at_count = 0x37,
  at_member_location = 0x38, at_decl_file = 0x3a, at_decl_line = 0x3b, at_encoding = 0x3e, at_specification = 0x47,
  at_type = 0x49, at_call_file = 0x58, at_call_line = 0x59, at_linkage_name = 0x2007
};
enum Form : u8 {
  address = 0x01, block2 = 0x03, block4 = 0x04, data2 = 0x05, data4 = 0x06, data8 = 0x07,
  string = 0x08, block = 0x09, block1 = 0x0a, data1 = 0x0b, flag = 0x0c, signed_data = 0x0d,
  string_offset = 0x0e, unsigned_data = 0x0f, far_reference = 0x10, reference4 = 0x13
};
enum Operator : u8 {
  push_address = 0x03, push_unsigned = 0x10, push_signed = 0x11, add_constant = 0x23,
  push_zero = 0x30, in_register = 0x90, is_value = 0x9f
};
// clang-format on

struct Unreadable {};

class Section {
 public:
  explicit Section(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n,";
    int width = 1;
    for (std::size_t at = 0; (at = text.find_first_not_of(blanks, at)) != text.npos;) {
      const std::string_view word = text.substr(at, text.find_first_of(blanks, at) - at);
      at += word.size();
      if (word.starts_with(".b")) {
        width = std::min(size_of_type(word.substr(1)), 8);
      } else if (!word.ends_with(':')) {
        s64 value = 0;
        if (std::from_chars(word.begin(), word.end(), value).ptr != word.end())
          symbols_[bytes_.size()] = word;
        for (int i = 0; i < width; ++i) bytes_.push_back(static_cast<u8>(value >> 8 * i));
      }
    }
  }

  std::size_t position = 0;

  bool has_ended() const { return position >= bytes_.size(); }

  u64 fixed(int width) {
    if (position + width > bytes_.size()) throw Unreadable{};
    u64 value = 0;
    for (int i = 0; i < width; ++i) value |= u64{bytes_[position++]} << 8 * i;
    return value;
  }

  /// Seven bits to a byte.
  u64 variable(bool is_signed = false) {
    u64 value = 0;
    u64 shift = 0;
    u64 byte = 0x80;
    for (; byte >= 0x80; shift += 7) value |= ((byte = fixed(1)) & 0x7f) << shift % 64;
    return is_signed && byte >= 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
  }

  std::string text() {
    std::string letters;
    while (const u64 letter = fixed(1)) letters += static_cast<char>(letter);
    return letters;
  }

  /// The name whose address stands next, if one does.
  std::string_view symbol(int width = 8) {
    const auto found = symbols_.find(position);
    fixed(width);
    return found == symbols_.end() ? "" : found->second;
  }

 private:
  std::vector<u8> bytes_;
  std::unordered_map<std::size_t, std::string_view> symbols_;
};

struct Abbreviation {
  u64 tag = 0;
  bool has_children = false;
  std::vector<std::pair<u64, u64>> attributes;  // Each with its form.
};

std::map<u64, Abbreviation> read_abbreviations(Section section) {
  std::map<u64, Abbreviation> all;
  while (const u64 code = section.variable()) {
    Abbreviation& abbreviation = all[code] = {section.variable(), section.fixed(1) != 0};
    for (u64 attribute = 1; attribute != 0;) {
      attribute = section.variable();
      if (const u64 form = section.variable())
        abbreviation.attributes.emplace_back(attribute, form);
    }
  }
  return all;
}

u64 read_number(Section& section, u64 form) {
  if (form == data1 || form == flag || form == block1) return section.fixed(1);
  if (form == data2 || form == block2) return section.fixed(2);
  if (form == data4 || form == block4 || form == reference4 || form == string_offset)
    return section.fixed(4);
  if (form == data8 || form == address || form == far_reference) return section.fixed(8);
  if (form == signed_data || form == unsigned_data || form == block)
    return section.variable(form == signed_data);
  throw Unreadable{};
}

// A symbol's address plus so much, a register, or a constant. Anything else is left out.
void read_home(Section& section, u64 length, Home home, Entry& entry) {
  const std::size_t end = section.position + length;
  const u64 first = length == 0 ? 0 : section.fixed(1);
  const auto accept = [&](u64 next) { return section.position < end && section.fixed(1) == next; };
  bool is_known = true;
  if (first == push_address) {
    home.kind = Home::Kind::memory;
    home.name = section.symbol();
    if (section.position < end) {
      is_known = accept(add_constant);
      if (is_known) home.value = section.variable();
    }
  } else if (first == in_register) {  // Its number is its name, a letter to a byte.
    home.kind = Home::Kind::in_register;
    for (u64 letters = section.variable(); letters != 0; letters >>= 8)
      home.name.insert(0, 1, static_cast<char>(letters));
  } else if (first == push_unsigned || first == push_signed) {
    home.value = section.variable(first == push_signed);
  } else {
    home.value = first - push_zero;
    is_known = home.value < 32;
  }
  if (is_known && (section.position == end || (accept(is_value) && section.position == end)))
    entry.homes.push_back(std::move(home));
  section.position = end;
}

// `start` is ".debug_loc" or ".debug_loc+64".
void read_homes(Section& lists, std::string_view start, Entry& entry) {
  lists.position = 0;
  if (const std::size_t plus = start.find('+'); plus != start.npos)
    std::from_chars(start.begin() + plus + 1, start.end(), lists.position);
  while (!lists.has_ended()) {
    const Home home{.first = lists.symbol(), .end = lists.symbol()};
    if (home.first.empty()) return;
    read_home(lists, lists.fixed(2), home, entry);
  }
}

void read_block(Section& section, u64 attribute, u64 length, Entry& entry) {
  if (attribute == at_location) return read_home(section, length, {}, entry);
  const std::size_t end = section.position + length;
  if (attribute == at_member_location && section.fixed(1) == add_constant)
    entry.member_offset = section.variable();
  if (attribute == at_const_value && length <= 8)
    entry.homes.push_back({.value = section.fixed(static_cast<int>(length))});
  section.position = end;
}

void take_number(u64 attribute, u64 value, Entry& entry) {
  if (attribute == at_type) entry.type = value;
  if (attribute == at_abstract_origin || attribute == at_specification) entry.origin = value;
  if (attribute == at_byte_size) entry.bytes = value;
  if (attribute == at_count) entry.count = value;
  if (attribute == at_upper_bound) entry.count = value + 1;
  if (attribute == at_encoding) entry.encoding = value;
  if (attribute == at_member_location) entry.member_offset = value;
  if (attribute == at_const_value) entry.homes.push_back({.value = value});
  if (attribute == at_decl_file || attribute == at_call_file) entry.file = static_cast<int>(value);
  if (attribute == at_decl_line || attribute == at_call_line) entry.line = static_cast<int>(value);
}

Entry read_entry(Section& section, Section& lists, const Abbreviation& abbreviation) {
  Entry entry{abbreviation.tag};
  for (const auto& [attribute, form] : abbreviation.attributes) {
    if (form == string) {
      std::string text = section.text();
      if (attribute == at_name || attribute == at_linkage_name)
        (attribute == at_name ? entry.name : entry.linkage_name) = std::move(text);
    } else if (form == address && (attribute == at_low_pc || attribute == at_high_pc)) {
      (attribute == at_low_pc ? entry.first : entry.end) = section.symbol();
    } else if (form == data4 && attribute == at_location) {
      read_homes(lists, section.symbol(4), entry);
    } else if (form == block || form == block1 || form == block2 || form == block4) {
      read_block(section, attribute, read_number(section, form), entry);
    } else {
      take_number(attribute, read_number(section, form), entry);
    }
  }
  return entry;
}

}  // namespace

Entries read_entries(const Sections& sections) try {
  constexpr std::size_t header_bytes = 11;
  const auto abbreviations = read_abbreviations(Section(sections.abbreviations));
  Section section(sections.entries);
  Section lists(sections.locations);
  Entries entries;
  std::vector<Entry*> parents;
  for (section.position = header_bytes; !section.has_ended();) {
    const u64 start = section.position;
    const u64 code = section.variable();
    if (code == 0 && !parents.empty()) parents.pop_back();
    if (code == 0) continue;
    if (!abbreviations.contains(code)) throw Unreadable{};
    Entry& entry = entries[start] = read_entry(section, lists, abbreviations.at(code));
    if (!parents.empty()) parents.back()->children.push_back(start);
    if (abbreviations.at(code).has_children) parents.push_back(&entry);
  }
  return entries;
} catch (const Unreadable&) {
  return {};
}

}  // namespace warpcamp::sim::ptx::dwarf
