// What the entries of -G say of a module: the types, scopes and variables of its source.
#include <algorithm>
#include <ranges>

#include "ptx/dwarf.hpp"
#include "ptx/grammar.hpp"
#include "support/source_lines.hpp"

namespace warpcamp::sim::ptx {
namespace {

using dwarf::Entry;
using Role = trace::Variable::Role;
using TypeKind = trace::Type::Kind;

TypeKind kind_of(const Entry& type) {
  if (type.name == "__half") return TypeKind::floating;
  if (type.name == "__nv_bfloat16") return TypeKind::bfloat;
  switch (type.tag) {
    case dwarf::base_type: {
      using enum TypeKind;
      constexpr std::array by_encoding = {opaque,  opaque,  boolean, opaque, floating,
                                          integer, integer, natural, natural};
      return type.encoding < by_encoding.size() ? by_encoding[type.encoding] : natural;
    }
    case dwarf::enumeration_type:
      return TypeKind::integer;
    case dwarf::pointer_type:
      return TypeKind::pointer;
    case dwarf::reference_type:
    case dwarf::rvalue_reference_type:
      return TypeKind::reference;
    case dwarf::array_type:
      return TypeKind::array;
    case dwarf::class_type:
    case dwarf::structure_type:
    case dwarf::union_type:
      return TypeKind::structure;
    default:
      return TypeKind::opaque;
  }
}

class Description {
 public:
  Description(Module& module, const Sections& sections)
      : module_(module), entries_(dwarf::read_entries(sections)) {}

  void run() {
    if (!entries_.empty()) find_globals(entries_.begin()->second);
    for (const auto& [position, entry] : entries_) {
      if (entry.tag != dwarf::subprogram || entry.first.empty()) continue;
      const auto found = module_.function_index.find(declared(entry, &Entry::linkage_name));
      if (found == module_.function_index.end()) continue;
      function_ = &module_.functions[found->second];
      if (!function_->has_body) continue;
      function_->types = types_;
      add_scope(entry, trace::none);
      for (const Entry* global : globals_) add_variable(*global, 0, Role::global);
    }
  }

 private:
  const Entry& at(u64 position) const {
    static const Entry absent;
    const auto found = entries_.find(position);
    return found == entries_.end() ? absent : found->second;
  }

  // What is inlined, or defined outside its class, leaves much to the entry that declares it.
  template <class Value>
  const Value& declared(const Entry& entry, Value Entry::* field) const {
    const Entry* owner = &entry;
    for (int hops = 0; hops < 4 && owner->*field == Value{}; ++hops) owner = &at(owner->origin);
    return owner->*field;
  }

  trace::Id add_type(trace::Type type) {
    types_->push_back(std::move(type));
    return types_->size() - 1;
  }

  trace::Id type_at(u64 position) {
    const auto [known, is_new] = type_ids_.try_emplace(position, trace::none);
    const Entry& entry = at(position);
    if (!is_new || entry.tag == 0) return known->second;
    trace::Type type{kind_of(entry), entry.name, entry.bytes};
    if (type.kind == TypeKind::opaque && entry.type != 0)  // A typedef, or a qualifier.
      return known->second = type_at(entry.type);
    if (type.kind == TypeKind::array) return known->second = array_of(entry);
    if (type.kind == TypeKind::pointer || type.kind == TypeKind::reference) type.bytes = 8;
    const trace::Id id = known->second = add_type(type);  // Its members may point back to it.
    type.target = type_at(entry.type);
    for (const u64 child : entry.children) {
      if (const Entry& part = at(child); part.member_offset)
        type.members.push_back({part.name, *part.member_offset, type_at(part.type)});
    }
    (*types_)[id] = std::move(type);
    return id;
  }

  trace::Id array_of(const Entry& entry) {
    trace::Id id = type_at(entry.type);
    for (const u64 dimension : entry.children | std::views::reverse) {
      if (id == trace::none) break;
      id = add_type({TypeKind::array, "", at(dimension).count * (*types_)[id].bytes, id});
    }
    return id;
  }

  std::string file_of(const Entry& entry) const {
    const auto found = module_.files.find(declared(entry, &Entry::file));
    return found == module_.files.end() ? "" : found->second;
  }

  void add_scope(const Entry& entry, trace::Id parent) {
    const trace::Id id = function_->source_scopes.size();
    function_->source_scopes.push_back({parent, declared(entry, &Entry::name), entry.first,
                                        entry.end, file_of(entry),
                                        entry.tag == dwarf::inlined_subroutine ? entry.line : 0});
    std::vector<u64> children = entry.children;
    std::ranges::stable_sort(children, {},
                             [&](u64 child) { return declared(at(child), &Entry::line); });
    for (const u64 position : children) {
      const Entry& child = at(position);
      if (child.tag == dwarf::lexical_block || child.tag == dwarf::inlined_subroutine)
        add_scope(child, id);
      if (child.tag == dwarf::formal_parameter) add_variable(child, id, Role::argument);
      if (child.tag == dwarf::variable) add_variable(child, id, Role::local);
    }
  }

  void find_globals(const Entry& space) {
    for (const u64 position : space.children) {
      const Entry& child = at(position);
      if (child.tag == dwarf::name_space) find_globals(child);
      if (child.tag == dwarf::variable && is_users(child)) globals_.push_back(&child);
    }
  }

  bool is_users(const Entry& entry) {
    const int file = declared(entry, &Entry::file);
    const auto [known, is_new] = user_files_.try_emplace(file);
    if (is_new) known->second = file != 0 && !is_library_file(file_of(entry));
    return known->second;
  }

  void add_variable(const Entry& entry, trace::Id scope, Role role) {
    if (entry.homes.empty()) return;
    const bool is_in_memory = entry.homes.front().kind == Home::Kind::memory;
    if (!is_in_memory && !is_users(entry)) return;
    const trace::Variable variable{declared(entry, &Entry::name),
                                   type_at(declared(entry, &Entry::type)), scope, role,
                                   is_in_memory};
    if (is_in_memory) note_if_array(variable, entry.homes.front());
    if (is_users(entry)) function_->source_variables.push_back({variable, entry.homes});
  }

  void note_if_array(const trace::Variable& variable, const Home& home) {
    const std::vector<trace::Type>& types = *types_;
    if (variable.type == trace::none || types[variable.type].kind != TypeKind::array) return;
    const trace::Type* element = &types[variable.type];
    while (element->kind == TypeKind::array) element = &types[element->target];
    for (Variable& locals : function_->scopes.front().variables) {
      if (locals.name == home.name && locals.space == Variable::Space::local &&
          types[variable.type].bytes != 0)
        locals.arrays.push_back(
            {variable.name, home.value, types[variable.type].bytes, element->bytes});
    }
  }

  Module& module_;
  const dwarf::Entries entries_;
  Function* function_ = nullptr;
  std::shared_ptr<std::vector<trace::Type>> types_ = std::make_shared<std::vector<trace::Type>>();
  std::map<u64, trace::Id> type_ids_;
  std::map<int, bool> user_files_;
  std::vector<const Entry*> globals_;
};

}  // namespace

void describe_source(Module& module, const Sections& sections) {
  Description(module, sections).run();
}

}  // namespace warpcamp::sim::ptx
