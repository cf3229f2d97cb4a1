#include "code/program.hpp"

#include <algorithm>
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
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) outer += c;
    if (c == '>' || c == ')') --depth;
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

int Kernel::blocks_per_sm(u64 threads, u64 dynamic_shared_bytes) const {
  const DeviceDescription& limits = program->device().description;
  if (threads > max_threads || dynamic_shared_bytes > limits.shared_bytes_opt_in) return 0;
  const u64 shared =
      round_up(shared_bytes + dynamic_shared_bytes + limits.reserved_shared_bytes, 128);
  return static_cast<int>(
      std::min<u64>({limits.blocks_per_sm, limits.shared_bytes_per_sm / shared,
                     std::min<u64>(limits.threads_per_sm, threads_with_registers()) /
                         round_up(threads, warp_size)}));
}

Program::Program(const ptx::Module& module, Device& device, Program* home)
    : module_(module),
      device_(device),
      home_(home),
      functions_(module.functions.size()),
      shared_variables_(reserved_shared_slot + 1) {
  shared_variables_[dynamic_shared_slot].name = "the dynamic shared memory";
  shared_variables_[reserved_shared_slot] = {"the shared memory of cooperative groups",
                                             device.description.reserved_shared_bytes};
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

void Program::reset() {
  for (auto& [index, kernel] : kernels_) kernel.dynamic_shared_limit.reset();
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
  const auto [entry, is_new] = operations_.try_emplace({opcode, paired});
  if (is_new) entry->second = find_operation(opcode, paired);
  return entry->second;
}

const Function& Program::function(std::size_t index) {
  if (!functions_[index]) {
    auto function = std::make_unique<Function>(lower(*this, module_.functions[index]));
    order_blocks(*function);
    classify_volatile_loads(*function);
    if (!module_.is_debug) merge_shared_requests(*function);
    assign_slots(*function);
    find_repeated_bases(*function);
    find_droppable_loads(*function);
    functions_[index] = std::move(function);
  }
  return *functions_[index];
}

u64 Program::static_shared_bytes(std::size_t kernel) {
  std::set<std::size_t> reached{kernel};
  std::set<std::size_t> slots;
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
  u64 bytes = 0;
  for (const std::size_t slot : slots) bytes += shared_variables_[slot].bytes;
  return bytes;
}

Kernel* Program::kernel(std::string_view name) {
  const auto found = module_.function_index.find(name);
  if (found == module_.function_index.end()) return nullptr;
  const std::size_t index = found->second;
  const ptx::Function& source = module_.functions[index];
  if (!source.is_kernel || !source.has_body) return nullptr;
  if (!kernels_.contains(index)) {
    const u64 most = device_.description.threads_per_block;
    kernels_[index] = {this,
                       &function(index),
                       demangle(name),
                       static_shared_bytes(index),
                       source.max_threads == 0 ? most : std::min(most, source.max_threads),
                       source.usage,
                       {},
                       std::string(name)};
  }
  return &kernels_[index];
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
  shared_variables_.push_back(
      {format_text("__shared__ {}", last_name(demangle(variable.name))), variable.bytes});
  return shared_slot_address(shared_variables_.size() - 1);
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
