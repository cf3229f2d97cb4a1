#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

#include "common/status.hpp"
#include "common/text.hpp"
#include "debug/values.hpp"

namespace warpcamp::debug {
namespace {

using enum trace::Type::Kind;

double half_in(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

struct Printer {
  const Recording& recording;
  const Contents& contents;
  std::size_t elements_left;
  const Viewpoint* viewpoint = nullptr;

  std::string pointer_text(std::uint64_t address) const {
    const auto [target, offset] =
        viewpoint != nullptr ? locate(recording, address, viewpoint->focus) : Location{};
    if (target == nullptr || target->name.empty())
      return address == 0 ? "nullptr" : fmt::format("{:#x}", address);
    return '&' + element_name(recording, *target, offset);
  }

  std::string array_text(const trace::Type& type, std::size_t first) {
    const trace::Type& element = recording.type(type.target);
    std::vector<std::string> parts;
    for (std::size_t at = 0; element.bytes != 0 && at + element.bytes <= type.bytes;
         at += element.bytes) {
      if (elements_left == 0) {
        parts.emplace_back("...");
        break;
      }
      parts.push_back(text(element, first + at));
      elements_left -= element.kind == array || elements_left == 0 ? 0 : 1;
    }
    return '{' + join(parts, element.kind == array ? ",\n " : ", ") + '}';
  }

  std::string text(const trace::Type& type, std::size_t first) {
    if (type.kind == array) return array_text(type, first);
    if (type.kind == structure) {
      std::vector<std::string> parts;
      parts.reserve(type.members.size());
      for (const auto& [name, offset, member] : type.members)
        parts.push_back((name.empty() ? "" : name + " = ") +
                        text(recording.type(member), first + offset));
      return '{' + join(parts, ", ") + '}';
    }
    std::uint64_t bits = 0;
    if (type.kind == opaque || type.bytes > sizeof bits ||
        first + type.bytes > contents.is_known.size())
      return "...";
    if (!contents.is_whole(first, type.bytes)) return "?";
    std::memcpy(&bits, &contents.bytes[first], type.bytes);
    if (type.kind == boolean) return bits != 0 ? "true" : "false";
    if (type.kind == integer) return std::to_string(integer_in(type, bits));
    if (type.kind == natural) return std::to_string(bits);
    if (type.kind == pointer || type.kind == reference) return pointer_text(bits);
    if (type.bytes == 4) return fmt::format("{}", static_cast<float>(number_in(type, bits)));
    return fmt::format(fmt::runtime(type.bytes == 8 ? "{}" : "{:.5g}"), number_in(type, bits));
  }
};

}  // namespace

std::int64_t integer_in(const trace::Type& type, std::uint64_t bits) {
  const std::size_t spare = 64 - 8 * std::clamp<std::size_t>(type.bytes, 1, 8);
  if (type.kind == integer) return static_cast<std::int64_t>(bits << spare) >> spare;
  return static_cast<std::int64_t>(bits << spare >> spare);
}

double number_in(const trace::Type& type, std::uint64_t bits) {
  if (type.kind == bfloat) return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
  if (type.kind == integer) return static_cast<double>(integer_in(type, bits));
  if (type.kind != floating) return static_cast<double>(bits);
  if (type.bytes == 2) return half_in(bits);
  return type.bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                         : std::bit_cast<double>(bits);
}

std::string Viewpoint::text(const Value& value, std::size_t most) const {
  constexpr std::size_t most_bytes = 1 << 16;
  const Contents contents = read(value, most_bytes);
  if (value.type.bytes != 0 && std::ranges::count(contents.is_known, true) == 0) {
    const Array* home = value.address ? locate(recording, *value.address, focus).array : nullptr;
    const bool is_variable = home == nullptr || home->space == trace::Region::Space::local;
    return is_variable ? "<not set yet>" : "<not written yet>";
  }
  return Printer{recording, contents, most, this}.text(value.type, 0);
}

std::string element_text(const Recording& recording, Id type, const Contents& contents,
                         std::size_t first) {
  return Printer{recording, contents, 4}.text(recording.type(type), first);
}

std::string type_name(const Recording& recording, Id type) {
  std::string extents;
  const trace::Type* inner = &recording.type(type);
  for (; inner->kind == array; inner = &recording.type(inner->target)) {
    const std::size_t each = recording.type(inner->target).bytes;
    extents += inner->bytes == 0 || each == 0 ? "[]" : fmt::format("[{}]", inner->bytes / each);
  }
  if (inner->kind != pointer && inner->kind != reference) return inner->name + extents;
  return type_name(recording, inner->target) + (inner->kind == pointer ? '*' : '&') + extents;
}

std::string element_name(const Recording& recording, const Array& array, std::int64_t offset) {
  const auto each = static_cast<std::int64_t>(recording.element_bytes(array));
  std::int64_t index = (offset < 0 ? offset - each + 1 : offset) / each;
  std::string indices;
  // A kernel has global memory by a pointer, whatever its shape.
  const bool has_rows = array.space == trace::Region::Space::shared && index >= 0;
  for (std::size_t axis = array.shape.size(); has_rows && axis-- > 1;) {
    const auto extent = static_cast<std::int64_t>(array.shape[axis]);
    indices.insert(0, fmt::format("[{}]", index % extent));
    index /= extent;
  }
  if (array.shape.empty() && index == 0) return array.name;
  return fmt::format("{}[{}]{}", array.name, index, indices);
}

std::string index_text(const char* noun, std::uint64_t index,
                       const std::vector<std::uint32_t>& shape) {
  std::vector<std::uint64_t> parts;
  parts.reserve(shape.size());
  for (const std::uint32_t extent : shape)
    parts.push_back(std::exchange(index, index / extent) % extent);
  while (parts.size() > 1 && shape[parts.size() - 1] == 1) parts.pop_back();
  return fmt::format(fmt::runtime(parts.size() == 1 ? "{} {}" : "{} ({})"), noun,
                     fmt::join(parts, ", "));
}

std::string lanes_text(std::uint32_t lanes, std::uint32_t first) {
  std::vector<std::string> runs;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (!has_lane(lanes, lane)) continue;
    const int start = std::exchange(lane, lane + std::countr_one(lanes >> lane) - 1);
    runs.push_back(start == lane ? std::to_string(first + lane)
                                 : fmt::format("{}-{}", first + start, first + lane));
  }
  return join(runs, ", ");
}

std::string threads_text(const Recording& recording, Moment moment, std::uint32_t lanes) {
  const trace::Step& step = recording.steps[moment];
  const trace::Work& launch = recording.works.at(step.work);
  const std::uint32_t first = step.warp * warp_size;
  const bool is_flat = launch.block.at(1) * launch.block.at(2) == 1;
  const std::string threads =
      std::has_single_bit(lanes)
          ? index_text("thread", first + std::countr_zero(lanes), launch.block)
      : is_flat ? "threads " + lanes_text(lanes, first)
                : fmt::format("lanes {} of warp {}", lanes_text(lanes), step.warp);
  return threads + " of " + index_text("block", step.block, launch.grid);
}

}  // namespace warpcamp::debug
