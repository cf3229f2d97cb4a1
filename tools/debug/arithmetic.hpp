// C's operators, with its conversions: an unsigned index wraps here as it does in the kernel.
// All throw a Refusal for operands that will not do.
#pragma once

#include "debug/values.hpp"

namespace warpcamp::debug {

Value integer_value(std::int64_t number, bool is_unsigned = false, std::size_t bytes = 4);
Value real_value(double number, std::size_t bytes);

Value combine(const Viewpoint& view, std::string_view operation, const Value& left,
              const Value& right);
std::int64_t index_in(const Viewpoint& view, const Value& value);
Value element_of(const Viewpoint& view, const Value& array, std::int64_t index);
Value address_of(const Value& value);

}  // namespace warpcamp::debug
