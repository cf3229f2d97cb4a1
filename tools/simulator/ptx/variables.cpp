#include <algorithm>
#include <bit>
#include <optional>

#include "ptx/grammar.hpp"

namespace warpcamp::sim::ptx {
namespace {

constexpr u64 largest_variable = u64{1} << 40;

std::optional<Variable::Space> space_of(std::string_view directive) {
  if (directive == ".global") return Variable::Space::global;
  if (directive == ".const") return Variable::Space::constant;
  if (directive == ".shared") return Variable::Space::shared;
  if (directive == ".local") return Variable::Space::local;
  if (directive == ".param") return Variable::Space::param;
  return std::nullopt;
}

// `name`, `generic(name)` or either with an offset.
Relocation parse_address(Lexer& lexer) {
  Relocation relocation;
  relocation.symbol = lexer.take(Lexer::Kind::word, "a name");
  if (relocation.symbol == "generic" && lexer.accept("(")) {
    relocation.symbol = lexer.take(Lexer::Kind::word, "a name");
    lexer.expect(")");
  }
  relocation.addend = parse_offset(lexer);
  return relocation;
}

void parse_element(Lexer& lexer, Variable& variable, std::string_view type) {
  const int bytes = std::min(size_of_type(type), 8);
  u64 value = 0;
  std::optional<Relocation> relocation;
  if (lexer.kind() == Lexer::Kind::word) {
    relocation = parse_address(lexer);
  } else {
    value = literal_bits(parse_literal(lexer), type);
    if (lexer.accept("(")) {  // 0xff00(name) is the second byte of an address.
      if (value == 0 || bytes != 1) lexer.fail("a mask that selects one byte");
      relocation = parse_address(lexer);
      relocation->first_byte = std::countr_zero(value) / 8;
      lexer.expect(")");
    }
  }
  if (relocation) {
    relocation->offset = variable.initial.size();
    relocation->bytes = bytes;
    variable.relocations.push_back(*relocation);
  }
  for (int i = 0; i < size_of_type(type); ++i, value >>= 8) {
    variable.initial.push_back(static_cast<u8>(value));
  }
}

void parse_initializer(Lexer& lexer, Variable& variable, std::string_view type) {
  std::size_t depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    if (lexer.peek() != "}") parse_element(lexer, variable, type);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("`}`");
  if (variable.bytes == 0) variable.bytes = variable.initial.size();
  if (variable.initial.size() > variable.bytes) lexer.fail("a shorter initialiser");
}

}  // namespace

bool starts_variable(std::string_view directive) { return space_of(directive).has_value(); }

Variable parse_variable(Lexer& lexer) {
  const std::optional<Variable::Space> space = space_of(lexer.peek());
  if (!space) lexer.fail("a state space");
  lexer.take();

  Variable variable{.space = *space};
  std::string_view type;
  u64 vector_length = 1;
  bool describes_pointee = false;
  while (lexer.kind() == Lexer::Kind::directive) {
    const std::string_view word = lexer.take().substr(1);
    if (word == "align") {
      const u64 alignment = lexer.take_integer();
      if (!std::has_single_bit(alignment) || alignment > 65536) lexer.fail("a valid alignment");
      if (!describes_pointee) variable.alignment = alignment;
    } else if (word == "attribute") {
      lexer.expect("(");
      while (!lexer.accept(")")) variable.is_managed |= lexer.take() == ".managed";
    } else if (word == "v2" || word == "v4") {
      vector_length = word[1] - '0';
    } else if (word == "ptr") {
      describes_pointee = true;
    } else if (word == "texref" || word == "surfref" || word == "samplerref") {
      type = "u64";
    } else if (size_of_type(word) != 0) {
      type = word;
    } else if (!describes_pointee) {
      lexer.fail("a declaration");
    }
  }
  if (type.empty()) lexer.fail("a type");
  variable.name = lexer.take(Lexer::Kind::word, "a variable's name");
  variable.bytes = size_of_type(type) * vector_length;
  variable.alignment = std::max(variable.alignment, variable.bytes);
  while (lexer.accept("[")) {
    const u64 extent = lexer.peek() == "]" ? 0 : lexer.take_integer();
    if (extent != 0 && variable.bytes > largest_variable / extent) lexer.fail("a smaller array");
    variable.bytes *= extent;
    lexer.expect("]");
  }
  if (lexer.accept("=")) parse_initializer(lexer, variable, type);
  return variable;
}

}  // namespace warpcamp::sim::ptx
