#include <array>
#include <map>
#include <utility>

#include "ptx/grammar.hpp"

namespace warpcamp::sim::ptx {
namespace {

class BodyParser {
 public:
  BodyParser(Lexer& lexer, Function& function) : lexer_(lexer), function_(function) {}

  void run() {
    if (lexer_.peek() != "{") lexer_.fail("`{`");
    do {
      if (lexer_.accept("{")) {
        function_.scopes.push_back({.parent = scope_});
        scope_ = static_cast<int>(function_.scopes.size()) - 1;
      } else if (lexer_.accept("}")) {
        scope_ = scope().parent;
      } else if (lexer_.kind() == Lexer::Kind::directive) {
        parse_directive();
      } else if (!lexer_.accept(";")) {
        parse_label_or_instruction();
      }
    } while (scope_ >= 0);
  }

 private:
  using Position = std::array<int, 3>;

  Scope& scope() { return function_.scopes[scope_]; }

  std::string_view keep(const std::string& name) {
    return *function_.made_names.emplace_back(std::make_shared<std::string>(name));
  }

  void parse_directive() {
    if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.accept(".reg")) {
      parse_registers();
    } else if (lexer_.accept(".pragma")) {
      forbids_unrolling_ |= lexer_.accept("\"nounroll\"");
      skip_statement(lexer_);
    } else {
      parse_variables();
    }
  }

  // `p<2>` declares p0 and p1.
  void parse_variables() {
    constexpr u64 most = 1000;
    Variable variable = parse_variable(lexer_);
    if (lexer_.accept("<")) {
      const u64 count = lexer_.take_integer();
      if (count > most) lexer_.fail("fewer variables");
      lexer_.expect(">");
      const std::string stem(variable.name);
      for (u64 i = 0; i < count; ++i) {
        variable.name = keep(stem + std::to_string(i));
        scope().variables.push_back(variable);
      }
    } else {
      scope().variables.push_back(std::move(variable));
    }
    lexer_.expect(";");
  }

  Position parse_position() {
    Position position{};
    for (int& part : position) part = static_cast<int>(lexer_.take_integer());
    return position;
  }

  void parse_location() {
    const Position position = parse_position();
    Location location{position[0], position[1], position[2]};
    if (lexer_.accept(",")) {
      lexer_.expect("function_name");
      location.function = lexer_.take();
      parse_offset(lexer_);
      lexer_.expect(",");
      lexer_.expect("inlined_at");
      const Position caller = parse_position();
      const auto known = latest_at_.find(caller);
      location.inlined_at =
          known != latest_at_.end() ? known->second : add({caller[0], caller[1], caller[2]});
    }
    const int index = add(location);
    is_lineless_ = location.line == 0;
    if (!is_lineless_) location_ = index;  // Line 0 is code that the optimiser has merged.
  }

  int add(Location location) {
    const int index = static_cast<int>(function_.locations.size());
    function_.locations.push_back(location);
    latest_at_[{location.file, location.line, location.column}] = index;
    return index;
  }

  void parse_registers() {
    const bool is_predicate = lexer_.peek() == ".pred";
    std::string_view parts;
    while (lexer_.kind() == Lexer::Kind::directive) {
      const std::string_view word = lexer_.take();
      if (word == ".v2" || word == ".v4") parts = word == ".v2" ? "xy" : "xyzw";
    }
    do {
      Registers registers{lexer_.take(Lexer::Kind::word, "a register's name"), 0, is_predicate};
      if (lexer_.accept("<")) {
        registers.count = lexer_.take_integer();
        lexer_.expect(">");
      }
      scope().registers.push_back(registers);
      for (const char part : parts) {
        const std::string_view name = keep(std::string(registers.name) + '.' + part);
        scope().registers.push_back({name});
        vectors_[registers.name].push_back({.name = name});
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void parse_label(std::string_view label) {
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      skip_statement(lexer_);
    } else if (lexer_.accept(".branchtargets")) {
      do {
        scope().branch_tables[label].push_back(lexer_.take(Lexer::Kind::word, "a label"));
      } while (lexer_.accept(","));
      lexer_.expect(";");
    } else {
      scope().labels[label] = function_.statements.size();
    }
  }

  void parse_label_or_instruction() {
    Statement statement{.scope = scope_, .location = location_, .borrows_location = is_lineless_};
    if (lexer_.accept("@")) {
      statement.guard_negated = lexer_.accept("!");
      statement.guard = lexer_.take(Lexer::Kind::word, "a predicate");
    }
    statement.opcode = lexer_.take(Lexer::Kind::word, "an instruction");
    if (lexer_.accept(":")) {
      parse_label(statement.opcode);
      return;
    }
    if (lexer_.peek() != ";") {
      do {
        statement.operands.push_back(parse_operand(lexer_));
      } while (lexer_.accept(","));
    }
    lexer_.expect(";");
    statement.forbids_unrolling = std::exchange(forbids_unrolling_, false);
    add_without_vector_registers(std::move(statement));
  }

  // Such a register stands for the list of its parts, and a move of one is a move of each.
  void add_without_vector_registers(Statement statement) {
    std::vector<Operand>& operands = statement.operands;
    for (Operand& operand : operands) {
      if (const auto vector = vectors_.find(operand.name); vector != vectors_.end())
        operand = {.kind = Operand::Kind::list, .items = vector->second};
    }
    constexpr std::string_view move = "mov.v2";
    if (!statement.opcode.starts_with(move) || operands.size() != 2 ||
        operands[0].items.size() != 2 || operands[1].items.size() != 2) {
      return function_.statements.push_back(std::move(statement));
    }
    for (const int part : {0, 1}) {
      Statement& single = function_.statements.emplace_back(statement);
      single.opcode = keep("mov" + std::string(statement.opcode.substr(move.size())));
      single.operands = {operands[0].items[part], operands[1].items[part]};
    }
  }

  Lexer& lexer_;
  Function& function_;
  int scope_ = -1;
  int location_ = -1;
  bool forbids_unrolling_ = false;
  bool is_lineless_ = false;
  std::map<Position, int> latest_at_;
  std::map<std::string_view, std::vector<Operand>> vectors_;
};

}  // namespace

void parse_body(Lexer& lexer, Function& function) { BodyParser(lexer, function).run(); }

void skip_statement(Lexer& lexer) {
  while (!lexer.accept(";")) lexer.take();
}

}  // namespace warpcamp::sim::ptx
