#include <bit>
#include <charconv>

#include "ptx/grammar.hpp"

namespace warpcamp::sim::ptx {
namespace {

using Kind = Operand::Kind;

constexpr int deepest_nesting = 8;

Operand parse_unsigned_literal(Lexer& lexer) {
  if (lexer.accept("WARP_SZ")) return {.kind = Kind::integer, .value = 32};
  if (lexer.kind() != Lexer::Kind::number) lexer.fail("a number");
  const std::string_view text = lexer.peek();
  const char mark = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : ' ';
  Operand literal;
  const char* end = nullptr;
  if (mark == 'f' || mark == 'd') {
    literal.kind = mark == 'f' ? Kind::float32 : Kind::float64;
    if (text.size() != (mark == 'f' ? 10 : 18)) lexer.fail("the bits of a floating-point number");
    end = std::from_chars(text.begin() + 2, text.end(), literal.value, 16).ptr;
  } else if (mark != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    end = std::from_chars(text.begin(), text.end(), value).ptr;
    literal = {.kind = Kind::float64, .value = std::bit_cast<u64>(value)};
  } else {
    return {.kind = Kind::integer, .value = lexer.take_integer()};
  }
  if (end != text.end()) lexer.fail("a floating-point number");
  lexer.take();
  return literal;
}

u64 parse_product(Lexer& lexer) {
  u64 value = parse_literal(lexer).value;
  while (lexer.accept("*")) value *= parse_literal(lexer).value;
  return value;
}

bool starts_name(const Lexer& lexer) {
  return lexer.kind() == Lexer::Kind::word && lexer.peek() != "WARP_SZ";
}

Operand parse_nested(Lexer& lexer, int depth);

void parse_items(Lexer& lexer, Operand& list, int depth) {
  do {
    list.items.push_back(parse_nested(lexer, depth + 1));
  } while (lexer.accept(","));
}

Operand parse_nested(Lexer& lexer, int depth) {
  if (depth > deepest_nesting) lexer.fail("a simpler operand");
  Operand operand;
  if (lexer.peek() == "{" || lexer.peek() == "(") {
    const std::string_view close = lexer.take() == "{" ? "}" : ")";
    operand.kind = Kind::list;
    if (lexer.peek() != close) parse_items(lexer, operand, depth);
    lexer.expect(close);
  } else if (lexer.accept("[")) {
    operand.kind = Kind::address;
    if (starts_name(lexer)) {
      operand.name = lexer.take();
    } else {
      operand.value = parse_product(lexer);
    }
    operand.value += parse_offset(lexer);
    if (lexer.accept(",")) parse_items(lexer, operand, depth);  // A texture's coordinates.
    lexer.expect("]");
  } else if (lexer.peek() == "!" || starts_name(lexer)) {
    operand.negated = lexer.accept("!");
    operand.name = lexer.take(Lexer::Kind::word, "a name");
    operand.value = parse_offset(lexer);
  } else {
    operand = parse_literal(lexer);
    if (operand.kind == Kind::integer) {
      while (lexer.accept("*")) operand.value *= parse_literal(lexer).value;
      operand.value += parse_offset(lexer);
    }
  }
  return operand;
}

}  // namespace

Operand parse_literal(Lexer& lexer) {
  if (lexer.accept("~")) return {.kind = Kind::integer, .value = ~lexer.take_integer()};
  const bool negative = lexer.accept("-");
  Operand literal = parse_unsigned_literal(lexer);
  if (negative && literal.kind == Kind::integer) literal.value = -literal.value;
  if (negative && literal.kind == Kind::float32) literal.value ^= u64{1} << 31;
  if (negative && literal.kind == Kind::float64) literal.value ^= u64{1} << 63;
  return literal;
}

u64 parse_offset(Lexer& lexer) {
  u64 offset = 0;
  while (lexer.accept("+") || lexer.peek() == "-") offset += parse_product(lexer);
  return offset;
}

Operand parse_operand(Lexer& lexer) {
  Operand first = parse_nested(lexer, 0);
  if (!lexer.accept("|")) return first;
  return {.kind = Kind::pair, .items = {std::move(first), parse_nested(lexer, 0)}};
}

int size_of_type(std::string_view type) {
  if (type == "f16x2" || type == "bf16x2" || type == "tf32") return 4;
  if (type == "bf16") return 2;
  if (type.empty() || std::string_view("bsuf").find(type[0]) == std::string_view::npos) return 0;
  type.remove_prefix(1);
  for (int bytes = 1; const std::string_view bits : {"8", "16", "32", "64", "128"}) {
    if (type == bits) return bytes;
    bytes *= 2;
  }
  return 0;
}

u64 literal_bits(const Operand& literal, std::string_view type) {
  if (type == "pred") return literal.value != 0 ? 1 : 0;
  if (literal.kind == Kind::float64 && type == "f32") {
    return std::bit_cast<u32>(static_cast<float>(std::bit_cast<double>(literal.value)));
  }
  if (literal.kind == Kind::float32 && type == "f64") {
    const double widened = std::bit_cast<float>(static_cast<u32>(literal.value));
    return std::bit_cast<u64>(widened);
  }
  return literal.value;
}

}  // namespace warpcamp::sim::ptx
