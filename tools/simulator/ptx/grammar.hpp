// The parts of the parser. Each starts at the lexer's next token and leaves it after its last.
#pragma once

#include "ptx/lexer.hpp"
#include "ptx/syntax.hpp"

namespace warpcamp::sim::ptx {

Operand parse_operand(Lexer& lexer);

/// A number, with its sign.
Operand parse_literal(Lexer& lexer);

/// What follows a name in `name+4` or `name+-4`; 0 if nothing does.
u64 parse_offset(Lexer& lexer);

bool starts_variable(std::string_view directive);

/// From the state space to the end of the initialiser.
Variable parse_variable(Lexer& lexer);

/// From `{` to the matching `}`.
void parse_body(Lexer& lexer, Function& function);

void skip_statement(Lexer& lexer);

/// Adds what -G says of the source to the module's functions, as far as it can be followed.
void describe_source(Module& module, const Sections& sections);

}  // namespace warpcamp::sim::ptx
