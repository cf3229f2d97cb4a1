#include "debug/arithmetic.hpp"

#include "common/status.hpp"

namespace warpcamp::debug {
namespace {

using TypeKind = trace::Type::Kind;

Value holding(trace::Type type, auto held) {
  const std::size_t bytes = type.bytes;
  return {std::move(type), none, {}, std::string(reinterpret_cast<const char*>(&held), bytes)};
}

Value truth_value(bool holds) { return holding({TypeKind::boolean, "", 1}, holds); }

bool is_real(const Value& value) {
  return value.type.kind == TypeKind::floating || value.type.kind == TypeKind::bfloat;
}

bool is_indexable(const Value& value) {
  return value.type.kind == TypeKind::pointer || value.type.kind == TypeKind::array;
}

std::uint64_t operand_bits(const Viewpoint& view, const Value& value) {
  if (value.type.kind == TypeKind::array && value.address) return *value.address;
  if (value.type.kind == TypeKind::opaque || value.type.kind >= TypeKind::array)
    throw misuse("That is not a number.");
  return view.bits(value);
}

template <class Number>
std::optional<Value> compare(std::string_view operation, Number a, Number b) {
  if (operation == "==" || operation == "!=") return truth_value((a == b) == (operation == "=="));
  if (operation == "<" || operation == ">") return truth_value(operation == "<" ? a < b : a > b);
  if (operation == "<=" || operation == ">=")
    return truth_value(operation == "<=" ? a <= b : a >= b);
  if (operation == "&&") return truth_value(a != 0 && b != 0);
  if (operation == "||") return truth_value(a != 0 || b != 0);
  return {};
}

Value combine_reals(std::string_view operation, double a, double b, std::size_t bytes) {
  if (auto truth = compare(operation, a, b)) return *truth;
  if (operation == "+" || operation == "-")
    return real_value(operation == "+" ? a + b : a - b, bytes);
  if (operation == "*" || operation == "/")
    return real_value(operation == "*" ? a * b : a / b, bytes);
  throw misuse("{} takes whole numbers.", operation);
}

// Wide enough that nothing overflows but a product, which is taken unsigned.
__extension__ using Wide = __int128;

Wide combine_integers(std::string_view operation, Wide a, Wide b) {
  if (operation == "+" || operation == "-") return operation == "+" ? a + b : a - b;
  if (operation == "*") return Wide{static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b)};
  if (operation == "&" || operation == "|") return operation == "&" ? a & b : a | b;
  if (operation == "^") return a ^ b;
  if (operation == "<<" || operation == ">>")
    return operation == "<<" ? a << (b & 63) : a >> (b & 63);
  if (b == 0) throw misuse("That divides by zero.");
  return operation == "/" ? a / b : a % b;
}

Value repeated(const Viewpoint& view, const Value& first, std::int64_t count) {
  if (!first.address || first.type_id == none || count < 1 || count > INT32_MAX)
    throw misuse("@ takes an element of an array and a count, as in x[0]@8.");
  return {{TypeKind::array, "", count * view.recording.type(first.type_id).bytes, first.type_id},
          none,
          first.address};
}

}  // namespace

Value integer_value(std::int64_t number, bool is_unsigned, std::size_t bytes) {
  return holding({is_unsigned ? TypeKind::natural : TypeKind::integer, "", bytes}, number);
}

Value real_value(double number, std::size_t bytes) {
  const trace::Type type{TypeKind::floating, "", bytes};
  return bytes == 4 ? holding(type, static_cast<float>(number)) : holding(type, number);
}

std::int64_t index_in(const Viewpoint& view, const Value& value) {
  if (is_real(value)) throw misuse("An index is a whole number.");
  return integer_in(value.type, operand_bits(view, value));
}

Value element_of(const Viewpoint& view, const Value& array, std::int64_t index) {
  const std::size_t bytes = view.recording.type(array.type.target).bytes;
  if (!is_indexable(array) || bytes == 0)
    throw misuse("That is neither an array nor a pointer to a known type.");
  return view.at(operand_bits(view, array) + index * bytes, array.type.target);
}

Value address_of(const Value& value) {
  if (!value.address) throw misuse("That is in a register, and has no address.");
  return holding({TypeKind::pointer, "", 8, value.type_id}, *value.address);
}

Value combine(const Viewpoint& view, std::string_view operation, const Value& left,
              const Value& right) {
  if (operation == "@") return repeated(view, left, index_in(view, right));
  if (is_indexable(left) && (operation == "+" || operation == "-")) {
    if (!is_indexable(right))
      return address_of(
          element_of(view, left, (operation == "+" ? 1 : -1) * index_in(view, right)));
    const auto distance =
        static_cast<std::int64_t>(operand_bits(view, left) - operand_bits(view, right));
    return integer_value(distance / static_cast<std::int64_t>(element_of(view, left, 0).type.bytes),
                         false, 8);
  }
  const std::uint64_t a = operand_bits(view, left);
  const std::uint64_t b = operand_bits(view, right);
  if (is_real(left) || is_real(right)) {
    const auto is_double = [](const Value& each) { return is_real(each) && each.type.bytes == 8; };
    return combine_reals(operation, number_in(left.type, a), number_in(right.type, b),
                         is_double(left) || is_double(right) ? 8 : 4);
  }
  const bool is_shift = operation == "<<" || operation == ">>";
  const auto width = [](const Value& each) {
    return is_indexable(each) ? 8 : std::max<std::size_t>(each.type.bytes, 4);
  };
  const std::size_t bytes = is_shift ? width(left) : std::max(width(left), width(right));
  const auto wraps = [&](const Value& each) {
    return each.type.kind == TypeKind::natural && each.type.bytes == bytes;
  };
  const bool is_unsigned = wraps(left) || (!is_shift && wraps(right));
  const trace::Type common = integer_value(0, is_unsigned, bytes).type;
  const auto widened = [&](const Value& each, std::uint64_t bits) -> Wide {
    const std::int64_t own =
        is_indexable(each) ? static_cast<std::int64_t>(bits) : integer_in(each.type, bits);
    const std::int64_t converted = integer_in(common, own);
    return is_unsigned ? Wide{static_cast<std::uint64_t>(converted)} : Wide{converted};
  };
  if (auto truth = compare(operation, widened(left, a), widened(right, b))) return *truth;
  return holding(common, combine_integers(operation, widened(left, a), widened(right, b)));
}

}  // namespace warpcamp::debug
