#include "memory/region.hpp"

#include "memory/windows.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {

std::string describe(const Region& region) {
  if (!region.name.empty()) return region.name;
  const std::string size = count_of(region.size, "byte");
  if (window_of(region.base) != 0) return format_text("a variable of {}", size);
  const SourceLine origin = static_cast<const Allocation&>(region).origin.user_line();
  if (origin.line == 0) return format_text("an allocation of {}", size);
  return format_text("the {} allocated on line {}", size, origin.line);
}

std::string describe(const Region& region, u64 address) {
  const auto offset = static_cast<s64>(address - region.base);
  if (region.element_bytes == 0) return format_text("byte {} of {}", offset, describe(region));
  const auto element = static_cast<s64>(region.element_bytes);
  const s64 rounded_down = offset < 0 ? offset - (element - 1) : offset;
  return format_text("{}[{}]", region.name, rounded_down / element);
}

}  // namespace warpcamp::sim
