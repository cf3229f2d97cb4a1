// Expressions as in C, without casts, calls or assignments. As in gdb, `x[4]@8` is eight elements.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "common/status.hpp"
#include "common/text.hpp"
#include "debug/arithmetic.hpp"

namespace warpcamp::debug {
namespace {

// From the loosest to the tightest. One that begins another stands after it.
const std::vector<std::vector<std::string_view>> operators = {
    {"||"},       {"&&"}, {"|"},      {"^"},          {"&"}, {"==", "!="}, {"<=", ">=", "<", ">"},
    {"<<", ">>"}, {"@"},  {"+", "-"}, {"*", "/", "%"}};

bool is_in_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

class Evaluation {
 public:
  Evaluation(const Viewpoint& view, std::string_view text) : view_(view), rest_(trimmed(text)) {}

  Value whole() {
    constexpr std::size_t longest = 500;
    if (rest_.size() > longest) throw misuse("An expression may have {} characters.", longest);
    Value value = binary(0);
    if (!rest_.empty()) fail("an operator");
    return value;
  }

 private:
  [[noreturn]] void fail(const char* wanted) const {
    throw rest_.empty() ? misuse("The expression ends where {} should follow.", wanted)
                        : misuse("The expression has `{}` where {} should be.", rest_, wanted);
  }

  std::string_view take(std::size_t count) {
    return std::exchange(rest_, trimmed(rest_.substr(count))).substr(0, count);
  }

  bool accept(std::string_view token) {
    const bool is_doubled = token.size() == 1 && contains("|&<>", token) &&
                            rest_.substr(0, 2) == std::string(2, token[0]);
    return rest_.starts_with(token) && !is_doubled && !take(token.size()).empty();
  }

  Value closed_by(const char* bracket) {
    Value value = binary(0);
    if (!accept(bracket)) fail(bracket);
    return value;
  }

  std::string word() {
    const std::string_view name = take(std::ranges::find_if_not(rest_, is_in_word) - rest_.begin());
    if (name.empty()) fail("a name or a number");
    return std::string(name);
  }

  Value binary(std::size_t level) {
    if (level == operators.size()) return unary();
    for (Value left = binary(level + 1);;) {
      const auto found =
          std::ranges::find_if(operators[level], [&](auto each) { return accept(each); });
      if (found == operators[level].end()) return left;
      left = combine(view_, *found, left, binary(level + 1));
    }
  }

  Value unary() {
    if (accept("-")) return combine(view_, "-", integer_value(0), unary());
    if (accept("~")) return combine(view_, "^", integer_value(-1), unary());
    if (accept("!")) return combine(view_, "==", integer_value(0), unary());
    if (accept("*")) return element_of(view_, unary(), 0);
    if (accept("&")) return address_of(unary());
    for (Value value = primary();;) {
      if (accept("[")) {
        value = element_of(view_, value, index_in(view_, closed_by("]")));
      } else if (accept("->")) {
        value = member(element_of(view_, value, 0), word());
      } else if (accept(".")) {
        value = member(value, word());
      } else {
        return value;
      }
    }
  }

  Value primary() {
    if (accept("(")) return closed_by(")");
    if (!rest_.empty() && std::isdigit(static_cast<unsigned char>(rest_.front())) != 0)
      return literal();
    return named(word());
  }

  Value literal() {
    const std::size_t prefix = rest_.starts_with("0x") ? 2 : 0;
    std::uint64_t whole = 0;
    double real = 0;
    const char* whole_end =
        std::from_chars(rest_.begin() + prefix, rest_.end(), whole, prefix != 0 ? 16 : 10).ptr;
    const char* real_end = std::from_chars(rest_.begin(), rest_.end(), real).ptr;
    const bool is_real = real_end > whole_end;
    take(std::max(whole_end, real_end) - rest_.begin());
    if (is_real) return real_value(real, accept("f") ? 4 : 8);
    return integer_value(static_cast<std::int64_t>(whole), accept("u"), whole > INT32_MAX ? 8 : 4);
  }

  std::optional<Value> find_member(const Value& whole, const std::string& name) const {
    for (const auto& [own_name, offset, type] : whole.type.members) {
      Value part{view_.recording.type(type), type};
      if (whole.address) part.address = *whole.address + offset;
      if (offset < whole.bytes.size()) part.bytes = whole.bytes.substr(offset, part.type.bytes);
      if (own_name == name) return part;
      if (auto inherited = own_name.empty() ? find_member(part, name) : std::nullopt)
        return inherited;
    }
    return {};
  }

  Value member(const Value& whole, const std::string& name) const {
    if (auto part = find_member(whole, name)) return *part;
    throw misuse("That has no member {}.", name);
  }

  std::optional<Value> built_in(const std::string& name) {
    const trace::Step& step = view_.recording.steps[view_.focus.moment];
    if (name == "true" || name == "false") return integer_value(name == "true" ? 1 : 0);
    if (name == "warpSize") return integer_value(warp_size);
    const bool is_of_block = name == "threadIdx" || name == "blockDim";
    if (step.lanes == 0 || (!is_of_block && name != "blockIdx" && name != "gridDim")) return {};
    const trace::Work& launch = view_.recording.works.at(step.work);
    std::uint64_t index = is_of_block ? step.warp * warp_size + view_.focus.lane : step.block;
    const Id natural = view_.recording.index_type;
    Value triple{{trace::Type::Kind::structure,
                  "uint3",
                  12,
                  none,
                  {{"x", 0, natural}, {"y", 4, natural}, {"z", 8, natural}}}};
    for (const std::uint32_t extent : is_of_block ? launch.block : launch.grid) {
      const std::uint64_t place = std::exchange(index, index / extent) % extent;
      triple.bytes +=
          integer_value(static_cast<std::int64_t>(name.ends_with("Dim") ? extent : place)).bytes;
    }
    return triple;
  }

  Value named(const std::string& name) {
    const Recording& recording = view_.recording;
    std::vector<std::string> known;
    std::optional<Value> self;
    for (const Id id : variables_in(recording, view_.frame)) {
      if (known.emplace_back(recording.variables[id].name) == name) return view_.variable(id);
      if (known.back() == "this") self = view_.variable(id);
    }
    if (auto own = self ? find_member(element_of(view_, *self, 0), name) : std::nullopt)
      return *own;
    if (auto value = built_in(name)) return *value;
    for (const Array* array : arrays_at(recording, view_.focus.moment)) {
      if (known.emplace_back(array->name) == name)
        return {{trace::Type::Kind::array, "", array->bytes, array->element}, none, array->base};
    }
    if (known.empty()) throw misuse("There is no {} here, nor any other variable.", name);
    throw misuse("There is no {} here. Did you mean {}?", name, nearest_name(name, known));
  }

  const Viewpoint& view_;
  std::string_view rest_;
};

}  // namespace

Value Viewpoint::evaluate(std::string_view expression) const {
  return Evaluation(*this, expression).whole();
}

bool Viewpoint::holds(std::string_view condition) const {
  return bits(combine(*this, "!=", evaluate(condition), integer_value(0))) != 0;
}

}  // namespace warpcamp::debug
