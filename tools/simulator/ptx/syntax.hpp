// PTX as it is written. Every string_view points into the text that was parsed.
#pragma once

#include <array>
#include <list>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <warpcamp/trace.hpp>

#include "support/types.hpp"

namespace warpcamp::sim::ptx {

class SyntaxError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Operand {
  enum class Kind : u8 {
    name,     ///< a register, variable, function or label, plus `value`
    integer,  ///< `value`
    float32,  ///< `value` holds the bits
    float64,  ///< `value` holds the bits
    address,  ///< [name + value]; the name may be empty
    list,     ///< {a, b} or (a, b)
    pair,     ///< a|b
  };

  Kind kind = Kind::name;
  bool negated = false;
  std::string_view name;
  u64 value = 0;
  std::vector<Operand> items;
};

struct Location {
  int file = 0;
  int line = 0;
  int column = 0;
  int inlined_at = -1;        ///< an earlier entry of Function::locations
  std::string_view function;  ///< a label for the inlined function, if it is one
};

struct Statement {
  std::string_view opcode;
  std::string_view guard;
  bool guard_negated = false;
  int scope = 0;
  int location = -1;
  std::vector<Operand> operands;
  bool forbids_unrolling = false;  ///< the loop that it starts
  bool borrows_location = false;   ///< it has none, and is given that of the statement above
};

/// Part of a variable's initial value that is the address of something else.
struct Relocation {
  u64 offset = 0;
  std::string_view symbol;
  u64 addend = 0;
  int first_byte = 0;  ///< of the address; packed structures take it a byte at a time
  int bytes = 0;
};

/// An array among a function's locals, as the debug information of -G describes it.
struct LocalArray {
  std::string name;
  u64 offset = 0;  ///< into the variable that holds all the locals
  u64 bytes = 0;
  u64 element_bytes = 0;
};

struct Variable {
  enum class Space : u8 { global, constant, shared, local, param };

  std::string_view name;
  Space space = Space::global;
  bool is_extern = false;
  bool is_static = false;  ///< other files do not see it
  bool is_managed = false;
  u64 alignment = 1;
  u64 bytes = 0;
  std::vector<u8> initial;  ///< the rest is zero
  std::vector<Relocation> relocations;
  std::vector<LocalArray> arrays;  ///< within it
};

struct Registers {
  std::string_view name;
  u64 count = 0;  ///< `%r<3>` declares %r0 to %r2; 0 for a single register
  bool is_predicate = false;
};

struct Scope {
  int parent = -1;
  std::vector<Registers> registers;
  std::vector<Variable> variables;
  std::unordered_map<std::string_view, std::size_t> labels;  ///< to the statement that follows
  std::map<std::string_view, std::vector<std::string_view>> branch_tables;
};

/// The insides of the sections of debug information.
struct Sections {
  std::string_view abbreviations;
  std::string_view entries;
  std::string_view locations;
};

/// Where a variable of the source is, from one label to another or else throughout.
struct Home {
  enum class Kind : u8 { constant, in_register, memory };

  Kind kind = Kind::constant;
  std::string name;  ///< of the register, or of the symbol that it lies `value` bytes into
  u64 value = 0;
  std::string_view first;
  std::string_view end;
};

struct SourceVariable : trace::Variable {
  std::vector<Home> homes;
};

struct SourceScope {
  trace::Id parent = trace::none;
  std::string function;
  std::string_view first;  ///< labels
  std::string_view end;
  std::string call_file;
  int call_line = 0;  ///< 0 unless it is an inlined function
};

/// What ptxas says that a function needs; all 0 if it was not asked.
struct Usage {
  u32 registers = 0;
  u32 spill_bytes = 0;
  u32 stack_bytes = 0;
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  bool has_body = false;
  bool is_static = false;
  u64 max_threads = 0;              ///< from __launch_bounds__; 0 if there are none
  bool has_register_limit = false;  ///< without which ptxas ignores setmaxnreg
  std::array<u32, 3> cluster{};     ///< from __cluster_dims__; zeros if there are none
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::vector<Scope> scopes;  ///< a scope comes after its parent
  std::vector<Statement> statements;
  std::vector<Location> locations;
  Usage usage;
  std::vector<std::shared_ptr<const std::string>> made_names;  ///< that the text does not spell out

  // With -G. The variables are only the user's.
  std::vector<SourceScope> source_scopes;  ///< a scope comes after its parent
  std::vector<SourceVariable> source_variables;
  std::shared_ptr<const std::vector<trace::Type>> types;
};

struct Module {
  int capability = 0;      ///< that it was compiled for, as in sm_90
  bool is_debug = false;   ///< compiled with -G
  std::string_view image;  ///< all that a program gave the driver, unless it is from files
  std::map<int, std::string> files;
  std::unordered_map<std::string_view, Variable> variables;
  std::vector<Function> functions;
  std::unordered_map<std::string_view, std::size_t> function_index;
  std::list<std::string> new_names;  ///< that linking has given
};

/// Throws SyntaxError, whatever is wrong with `text`, which must outlive the result.
Module parse(std::string_view text);

/// Adds a file to those that are compiled as relocatable device code, or to an empty module.
void link(Module& whole, Module part);

/// Takes the figures from what `ptxas -v` has printed for the module.
void add_usage(Module& module, const std::string& listing);

/// The size of a type such as "b32" or "f16x2", or 0 if `type` is not one.
int size_of_type(std::string_view type);

/// The bits of a literal as a value of `type`: a floating-point literal is rounded to fit.
u64 literal_bits(const Operand& literal, std::string_view type);

}  // namespace warpcamp::sim::ptx
