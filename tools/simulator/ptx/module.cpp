#include <charconv>
#include <utility>

#include "ptx/grammar.hpp"

namespace warpcamp::sim::ptx {
namespace {

std::vector<Variable> parse_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    parameters.push_back(parse_variable(lexer));
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

void parse_tuning_directives(Lexer& lexer, Function& function) {
  while (lexer.kind() == Lexer::Kind::directive) {
    const std::string_view directive = lexer.take();
    if (directive == ".pragma") skip_statement(lexer);
    if (lexer.kind() != Lexer::Kind::number) continue;
    std::array<u32, 3> values{static_cast<u32>(lexer.take_integer()), 1, 1};
    for (std::size_t i = 1; i < values.size() && lexer.accept(","); ++i)
      values[i] = lexer.take_integer();
    if (directive == ".maxntid" || directive == ".reqntid")
      function.max_threads = u64{values[0]} * values[1] * values[2];
    if (directive == ".minnctapersm" || directive == ".maxnreg") function.has_register_limit = true;
    if (directive == ".reqnctapercluster") function.cluster = values;
  }
}

void parse_function(Lexer& lexer, Module& module, bool is_static) {
  Function function{.is_kernel = lexer.take() == ".entry", .is_static = is_static};
  function.results = parse_parameters(lexer);
  function.name = lexer.take(Lexer::Kind::word, "a function's name");
  function.parameters = parse_parameters(lexer);
  parse_tuning_directives(lexer, function);
  function.has_body = !lexer.accept(";");
  if (function.has_body) parse_body(lexer, function);

  const auto [entry, is_new] =
      module.function_index.try_emplace(function.name, module.functions.size());
  if (is_new) {
    module.functions.push_back(std::move(function));
  } else if (function.has_body) {
    module.functions[entry->second] = std::move(function);
  }
}

void parse_header(Lexer& lexer, Module& module) {
  lexer.expect(".version");
  lexer.take(Lexer::Kind::number, "a version");
  lexer.expect(".target");
  do {
    const std::string_view target = lexer.take(Lexer::Kind::word, "a target");
    module.is_debug |= target == "debug";
    if (target.starts_with("sm_"))
      std::from_chars(target.begin() + 3, target.end(), module.capability);
  } while (lexer.accept(","));
  lexer.expect(".address_size");
  lexer.expect("64");
}

}  // namespace

Module parse(std::string_view text) {
  Lexer lexer(text);
  Module module;
  parse_header(lexer, module);
  std::map<std::string_view, std::string_view> sections;
  while (lexer.kind() != Lexer::Kind::end) {
    if (lexer.accept(".file")) {
      const int index = static_cast<int>(lexer.take_integer());
      module.files[index] = lexer.take_string();
      while (lexer.accept(",")) lexer.take_integer();
    } else if (lexer.accept(".section")) {
      const std::string_view name = lexer.take();
      sections[name] = lexer.take_flat_block();
    } else if (lexer.accept(".pragma") || lexer.accept(".alias")) {
      skip_statement(lexer);
    } else {
      const bool is_extern = lexer.accept(".extern");
      bool is_static = !is_extern;
      while (lexer.accept(".visible") || lexer.accept(".weak") || lexer.accept(".common"))
        is_static = false;
      if (lexer.peek() == ".entry" || lexer.peek() == ".func") {
        parse_function(lexer, module, is_static);
      } else if (starts_variable(lexer.peek())) {
        Variable variable = parse_variable(lexer);
        lexer.expect(";");
        variable.is_extern = is_extern;
        variable.is_static = is_static;
        module.variables[variable.name] = std::move(variable);
      } else {
        lexer.fail("a function or a variable");
      }
    }
  }
  if (module.is_debug) {
    describe_source(module,
                    {sections[".debug_abbrev"], sections[".debug_info"], sections[".debug_loc"]});
  }
  return module;
}

}  // namespace warpcamp::sim::ptx
