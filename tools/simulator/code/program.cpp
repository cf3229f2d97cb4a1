#include "code/program.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

#include "code/passes.hpp"
#include "memory/windows.hpp"
#include "support/format.hpp"

namespace warpcamp::sim {
namespace {

// "void ns::(anonymous namespace)::f<int>(float*)::tile" gives "tile", and without "::tile", "f".
std::string last_name(const std::string& qualified) {
  std::string outer;
  int depth = 0;
  for (const char c : qualified) {
    if (c == '<' || c == '(' || c == '[') ++depth;
    if (depth == 0) outer += c;
    if (c == '>' || c == ')' || c == ']') --depth;
  }
  return outer.substr(outer.find_last_of(": ") + 1);
}

}  // namespace

std::string Kernel::short_name() const { return last_name(name); }

u64 Kernel::threads_with_registers() const {
  // A warp gets its registers eight to a thread, from one of four parts.
  constexpr u64 parts = 4;
  const u64 of_warp = round_up(std::max(usage.registers, 1U), 8) * warp_size;
  return program->device().description.registers / parts / of_warp * parts * warp_size;
}

Occupancy Kernel::occupancy(u64 threads, u64 dynamic_shared_bytes) const {
  const DeviceDescription& limits = program->device().description;
  if (threads > max_threads || dynamic_shared_bytes > limits.shared_bytes_opt_in) return {};
  const u64 places = round_up(threads, warp_size);
  const u64 shared =
      round_up(shared_bytes + dynamic_shared_bytes + limits.reserved_shared_bytes, 128);
  // Of two that allow equally few blocks, the earlier is named.
  const std::pair<u64, std::string_view> allowed[] = {
      {std::min<u64>(limits.blocks_per_sm, limits.threads_per_sm / places), "block size"},
      {limits.shared_bytes_per_sm / std::max<u64>(shared, 1), "shared memory"},
      {threads_with_registers() / places, "registers"}};
  const auto [blocks, limit] =
      std::ranges::min(allowed, {}, [](const auto& each) { return each.first; });
  const double share = static_cast<double>(blocks * places) / limits.threads_per_sm;
  return {static_cast<int>(blocks), share, share < 1 ? limit : ""};
}

Program::Program(const ptx::Module& module, Device& device, Program* home, Program* twin)
    : module_(module),
      device_(device),
      home_(home),
      twin_(twin),
      functions_(module.functions.size()),
      shared_variables_(reserved_shared_slot + 1) {
  shared_variables_[dynamic_shared_slot].name = "the dynamic shared memory";
  shared_variables_[reserved_shared_slot] = {"the shared memory of cooperative groups",
                                             DeviceDescription().reserved_shared_bytes,
                                             shared_slot_address(reserved_shared_slot)};
  for (const auto& [index, path] : module.files) {
    if (!is_library_file(path)) user_files_[index] = &path;
  }
}

Program::~Program() {
  AddressSpace& memory = device_.platform.memory;
  for (const auto& [variable, address] : addresses_) {
    if (Allocation* allocation = memory.find(address)) memory.release(*allocation);
  }
}

u64 Program::identity() const {
  std::string files(module_.image);
  for (const auto& [index, name] : module_.files) files += name;
  return std::hash<std::string>{}(files);
}

void Program::reset() {
  for (auto& [index, kernel] : kernels_) {
    kernel.dynamic_shared_limit.reset();
    kernel.allows_large_clusters = false;
  }
  for (const auto& [variable, address] : addresses_) {
    Allocation* allocation = device_.platform.memory.find(address);
    if (allocation == nullptr) continue;
    std::memset(allocation->bytes, 0, allocation->size);
    initialise(*variable, *allocation);
  }
}

std::vector<u64> Program::managed_variables() {
  std::vector<u64> addresses;
  for (const auto& [name, variable] : module_.variables) {
    if (variable.is_managed) addresses.push_back(address_of(variable));
  }
  return addresses;
}

const std::string* Program::user_file(int index) const {
  const auto found = user_files_.find(index);
  return found == user_files_.end() ? nullptr : found->second;
}

const std::optional<Operation>& Program::operation(std::string_view opcode, bool paired) {
  const std::lock_guard lock(operations_mutex_);
  const auto [entry, is_new] = operations_.try_emplace({opcode, paired});
  if (is_new) entry->second = find_operation(opcode, paired);
  return entry->second;
}

const Function& Program::function(std::size_t index) {
  if (!functions_[index]) {
    auto function = std::make_unique<Function>(lower(*this, module_.functions[index]));
    order_blocks(*function);
    classify_volatile_loads(*function);
    if (module_.is_debug) {
      inline_calls(*this, *function);
      simplify(*this, *function);
    } else {
      merge_shared_requests(*function);
    }
    assign_slots(*function);
    find_repeated_bases(*function);
    find_droppable_loads(*function);
    functions_[index] = std::move(function);
  }
  return *functions_[index];
}

const Function* Program::inlinable(std::size_t index) {
  constexpr std::size_t most_statements = 100;
  const auto [entry, is_new] = inlinable_.try_emplace(index);
  const ptx::Function& source = module_.functions[index];
  if (is_new && source.has_body && source.statements.size() <= most_statements) {
    Function function = lower(*this, source);
    order_blocks(function);
    inline_calls(*this, function);
    if (can_be_inlined(function)) entry->second = std::move(function);
  }
  return entry->second ? &*entry->second : nullptr;
}

std::vector<u32> Program::shared_slots_of(std::size_t kernel) {
  std::set<std::size_t> reached{kernel};
  std::set<u32> slots;
  for (std::vector<std::size_t> pending{kernel}; !pending.empty();) {
    const Function& caller = function(pending.back());
    pending.pop_back();
    slots.insert(caller.shared_slots.begin(), caller.shared_slots.end());
    for (const Instruction& instruction : caller.code) {
      if (instruction.op != Op::call || instruction.inputs() != 0) continue;
      const std::size_t callee = caller.calls[instruction.detail].callee;
      if (module_.functions[callee].has_body && reached.insert(callee).second) {
        pending.push_back(callee);
      }
    }
  }
  return {slots.begin(), slots.end()};
}

// On a GPU dynamic shared memory follows the static, and is only as aligned as it was declared to
// be. That matters from compute capability 9.0 on.
void Program::lay_out_shared(Kernel& kernel) const {
  constexpr u64 widest_alignment = 1024;
  u64 end = 0;
  for (const u32 slot : kernel.shared_slots) {
    const auto& [name, bytes, address] = shared_variables_[slot];
    kernel.shared_bytes += bytes;
    if (bytes != 0) end = std::max(end, address - shared_slot_address(slot) + bytes);
  }
  kernel.dynamic_shared_address = shared_slot_address(dynamic_shared_slot);
  if (module_.capability < hopper) return;
  u64 alignment = 16;
  for (const auto& [name, variable] : module_.variables) {
    if (variable.is_extern && variable.space == ptx::Variable::Space::shared)
      alignment = std::max(alignment, variable.alignment);
  }
  kernel.dynamic_shared_address +=
      round_up(end, widest_alignment) + round_up(kernel.shared_bytes, alignment) % widest_alignment;
}

Kernel* Program::kernel(std::string_view name) {
  const auto found = module_.function_index.find(name);
  if (found == module_.function_index.end()) return nullptr;
  const std::size_t index = found->second;
  const ptx::Function& source = module_.functions[index];
  if (!source.is_kernel || !source.has_body) return nullptr;
  const auto [entry, is_new] = kernels_.try_emplace(index);
  Kernel& kernel = entry->second;
  if (!is_new) return &kernel;
  shared_end_ = common_shared_end_;
  const u64 most = device_.description.threads_per_block;
  kernel = {.program = this,
            .function = &function(index),
            .name = demangle(name),
            .max_threads = source.max_threads == 0 ? most : std::min(most, source.max_threads),
            .usage = source.usage,
            .symbol = std::string(name),
            .cluster = source.cluster,
            .has_warps_as_threads = module_.variables.contains("__nvptx_uni"),
            .moves_registers = source.has_register_limit && source.usage.registers != 0,
            .shared_slots = shared_slots_of(index)};
  lay_out_shared(kernel);
  return &kernel;
}

std::optional<u64> Program::address_of(std::string_view name) {
  if (const auto found = module_.variables.find(name); found != module_.variables.end()) {
    return address_of(found->second);
  }
  if (const auto found = module_.function_index.find(name); found != module_.function_index.end()) {
    return function_window + found->second;
  }
  return std::nullopt;
}

u64 Program::address_of(const ptx::Variable& variable) {
  if (twin_ != nullptr && variable.space != ptx::Variable::Space::shared) {
    if (const std::optional<u64> address = twin_->address_of(variable.name)) return *address;
  }
  if (variable.is_managed && home_ != nullptr) return home_->address_of(variable);
  if (!addresses_.contains(&variable)) {
    if (variable.space == ptx::Variable::Space::shared) {
      addresses_[&variable] = place_shared(variable);
    } else {
      allocate(variable);
    }
  }
  return addresses_[&variable];
}

u64 Program::place_shared(const ptx::Variable& variable) {
  if (variable.is_extern) return shared_slot_address(dynamic_shared_slot);
  if (shared_variables_.size() == shared_slots) {
    device_.platform.reporter.report_unsupported(
        format_text("over {} __shared__ variables in a file", shared_slots));
  }
  // A wgmma descriptor holds only the low bits of an address, so a kernel's variables differ in
  // those.
  u64 offset = 0;
  if (module_.capability >= hopper) {
    offset = round_up(shared_end_, std::max(variable.alignment,
                                            std::min<u64>(std::bit_ceil(variable.bytes), 1024)));
    shared_end_ = offset + variable.bytes;
    if (module_.variables.contains(variable.name))
      common_shared_end_ = shared_end_ % device_.description.shared_bytes;
  }
  return shared_variables_
      .emplace_back(format_text("__shared__ {}", last_name(demangle(variable.name))),
                    variable.bytes, shared_slot_address(shared_variables_.size()) + offset)
      .address;
}

void Program::allocate(const ptx::Variable& variable) {
  using Kind = Allocation::Kind;
  const bool is_constant = variable.space == ptx::Variable::Space::constant;
  const Kind kind = variable.is_managed ? Kind::managed
                    : is_constant       ? Kind::constant
                                        : Kind::variable;
  const std::string name = last_name(demangle(variable.name));
  Allocation* allocation = device_.allocate(kind, std::max<u64>(variable.bytes, 1), name);
  if (allocation == nullptr) {
    device_.platform.reporter.report_unsupported("a variable as large as " + name);
  }
  allocation->symbol = variable.name;
  addresses_[&variable] = allocation->base;  // Before the relocations, which may lead back here.
  initialise(variable, *allocation);
}

void Program::initialise(const ptx::Variable& variable, Allocation& allocation) {
  std::ranges::copy(variable.initial, allocation.bytes);
  for (const ptx::Relocation& relocation : variable.relocations) {
    const u64 address = address_of(relocation.symbol).value_or(0) + relocation.addend;
    const u64 part = address >> (8 * relocation.first_byte);
    std::memcpy(allocation.bytes + relocation.offset, &part, relocation.bytes);
  }
}

}  // namespace warpcamp::sim
