// A journal comes from a process that ran a student's code, so nothing in it is taken on trust.
#include <algorithm>
#include <cstring>

#include "runtime/runtime.hpp"
#include "support/journal.hpp"

namespace warpcamp::sim {
namespace {

class Replay {
 public:
  explicit Replay(const std::vector<std::string>& modules) {
    for (const std::string& module : modules) programs_on_.push_back(open_module(module));
  }

  /// Throws ApiError.
  void follow(const JournalEntry& entry) {
    const JournalEntry::Numbers& numbers = entry.numbers;
    Device& device = require_device(static_cast<int>(numbers.device));
    if (numbers.type == JournalEntry::Type::allocation) {
      places_[numbers.address] = counterpart(entry, device);
    } else if (numbers.type == JournalEntry::Type::image) {
      programs_on_.emplace_back(std::bind_front(program_of, std::ref(load_image(entry.data))));
    } else if (numbers.type == JournalEntry::Type::texture) {
      Texture& texture = device.platform.textures[numbers.address];
      const std::vector<u8> data = with_own_pointers(entry.data);
      std::memcpy(&texture, data.data(), std::min(data.size(), sizeof texture));
      if (!texture.is_valid()) reject("there is no such texture");
    } else if (numbers.type == JournalEntry::Type::launch) {
      launch(entry, device);
    } else if (numbers.type == JournalEntry::Type::copy) {
      std::memmove(bytes_at(numbers.address, numbers.bytes),
                   bytes_at(numbers.source, numbers.bytes), numbers.bytes);
    } else if (u8* target = bytes_at(numbers.address, numbers.bytes); entry.data.size() == 1) {
      std::memset(target, entry.data.front(), numbers.bytes);
    } else {
      const std::vector<u8> data = with_own_pointers(entry.data);
      std::copy_n(data.begin(), std::min<u64>(data.size(), numbers.bytes), target);
    }
  }

 private:
  Allocation* counterpart(const JournalEntry& entry, Device& device) const {
    using Kind = Allocation::Kind;
    const u64 bytes = entry.numbers.bytes;
    for (const auto& [base, own] : address_space().allocations()) {
      if (!entry.name.empty() && own->symbol.empty() && own->name == entry.name &&
          own->size == bytes)
        return own.get();
    }
    const auto kind = static_cast<Kind>(entry.numbers.kind);
    std::optional<u64> variable;
    for (const auto& program_on : programs_on_) {
      if (!variable && kind != Kind::device)
        variable = program_on(device.number).address_of(entry.name);
    }
    Allocation* found = variable
                            ? address_space().find(*variable)
                            : device.allocate(kind == Kind::device ? kind : Kind::managed, bytes);
    if (found == nullptr) reject("there is no such memory");
    return found;
  }

  // A pointer may lie a little before its array, or at its end.
  std::pair<Allocation*, u64> place_of(u64 address) const {
    constexpr u64 reach = 1 << 20;
    auto next = places_.upper_bound(address + reach);
    if (next == places_.begin()) return {};
    const auto [base, allocation] = *--next;
    return address <= base + allocation->size + reach ? std::pair(allocation, address - base)
                                                      : std::pair<Allocation*, u64>();
  }

  u8* bytes_at(u64 address, u64 count) const {
    const auto [allocation, offset] = place_of(address);
    if (allocation == nullptr || !allocation->holds(allocation->base + offset, count))
      reject("it is out of bounds");
    return allocation->bytes + offset;
  }

  std::vector<u8> with_own_pointers(std::string_view data) const {
    std::vector<u8> bytes(data.begin(), data.end());
    for (std::size_t at = 0; at + sizeof(u64) <= bytes.size(); at += sizeof(u64)) {
      u64 word = 0;
      std::memcpy(&word, &bytes[at], sizeof word);
      if (const auto [allocation, offset] = place_of(word); allocation != nullptr)
        word = allocation->base + offset;
      std::memcpy(&bytes[at], &word, sizeof word);
    }
    return bytes;
  }

  void launch(const JournalEntry& entry, Device& device) const {
    Kernel* kernel = nullptr;
    for (const auto& program_on : programs_on_) {
      Program& program = program_on(device.number);
      if (program.identity() == entry.numbers.source) kernel = program.kernel(entry.name);
    }
    if (kernel == nullptr) reject("there is no such kernel");
    if (entry.data.size() != kernel->argument_bytes()) reject("its arguments do not fit");
    kernel->allows_large_clusters = true;
    kernel->dynamic_shared_limit = device.description.shared_bytes_opt_in;
    host_thread().device = device.number;
    Stream& stream = queue().stream(nullptr);
    const Launch again{{entry.numbers.grid, entry.numbers.block},
                       kernel,
                       entry.numbers.bytes,
                       with_own_pointers(entry.data),
                       entry.numbers.kind != 0,
                       ~0U,
                       entry.numbers.cluster};
    validate_launch(again);
    submit_launch(again, stream);
    queue().wait(stream.clock);
    host_thread().device = 0;
  }

  std::vector<std::function<Program&(int)>> programs_on_;
  std::map<u64, Allocation*> places_;  // by their addresses in the journal
};

}  // namespace

bool replay(const std::vector<std::string>& modules, std::string_view journal) {
  const auto run = [&] {
    Replay again(modules);
    while (!journal.empty()) {
      const auto entry = JournalEntry::take(journal);
      if (!entry) reject("it is cut short");
      again.follow(*entry);
    }
  };
  return api(run) == cudaSuccess;
}

}  // namespace warpcamp::sim
