// Notes launches and copies by their addresses. Only what comes from the host is noted by value.
#include "support/journal.hpp"

#include <cstring>
#include <set>
#include <utility>

#include "machine/state.hpp"
#include "observers/observers.hpp"

namespace warpcamp::sim {
namespace {

class Journal final : public Observer {
  using Type = JournalEntry::Type;

 public:
  explicit Journal(Platform& platform) : memory_(platform.memory) {}

  void on_free(const Region& /*region*/) override { note_arrival(); }

  void on_image(std::string_view image) override { add({{Type::image}, {}, image}); }

  void on_transfer(const Transfer& transfer) override {
    catch_up();
    const Allocation* to = transfer.allocation;
    if (transfer.effect != Transfer::Effect::writes || to == nullptr || to->host_can_access())
      return;
    const Allocation* from = transfer.source != nullptr ? transfer.source->allocation : nullptr;
    if (from == nullptr || from->host_can_access()) {
      arriving_ = {to, transfer.rows};
      return;
    }
    for (u64 row = 0; row < transfer.rows.count; ++row) {
      add({{Type::copy, 0, to->base + transfer.rows.row(row), transfer.rows.width,
            from->base + transfer.source->rows.row(row)}});
    }
  }

  bool on_kernel_start(const Grid& grid, const WorkPointer& /*work*/) override {
    catch_up();
    const Launch& launch = grid.launch;
    for (const auto& [handle, texture] : grid.platform.textures) {
      add({{Type::texture, 0, handle},
           {},
           {reinterpret_cast<const char*>(&texture), sizeof texture}});
    }
    // The host writes to such memory unseen.
    for (const Allocation* array : host_memory_of(launch)) put(*array, 0, array->size);
    add({{.type = Type::launch,
          .device = static_cast<u32>(grid.device.number),
          .bytes = launch.dynamic_shared_bytes,
          .source = launch.kernel->program->identity(),
          .kind = launch.is_cooperative ? 1U : 0U,
          .grid = launch.grid,
          .block = launch.block,
          .cluster = launch.cluster},
         launch.kernel->symbol,
         {reinterpret_cast<const char*>(launch.arguments.data()), launch.arguments.size()}});
    return false;
  }

  void on_take_activity(Activity& activity) override {
    note_arrival();
    activity.journal = std::exchange(text_, {});
    declared_.clear();
  }

 private:
  void add(const JournalEntry& entry) { entry.append_to(text_); }

  void put(const Allocation& allocation, u64 offset, u64 bytes) {
    const std::string_view data(reinterpret_cast<const char*>(allocation.bytes + offset), bytes);
    const bool is_fill = data.find_first_not_of(data.front()) == data.npos;
    add({{Type::put, 0, allocation.base + offset, bytes}, {}, is_fill ? data.substr(0, 1) : data});
  }

  // A transfer is announced before its bytes are there.
  void note_arrival() {
    const auto [allocation, rows] = std::exchange(arriving_, {});
    for (u64 row = 0; allocation != nullptr && row < rows.count; ++row)
      put(*allocation, rows.row(row), rows.width);
  }

  void catch_up() {
    note_arrival();
    for (const auto& [base, each] : memory_.allocations()) {
      if (each->kind == Allocation::Kind::heap || !declared_.insert(base).second) continue;
      add({{Type::allocation, static_cast<u32>(each->device), base, each->size, 0,
            static_cast<u32>(each->kind)},
           each->symbol.empty() ? each->name : each->symbol});
    }
  }

  const AddressSpace& memory_;
  std::string text_;
  std::set<u64> declared_;
  std::pair<const Allocation*, Rows> arriving_;
};

}  // namespace

std::unique_ptr<Observer> observe_for_journal(Platform& platform) {
  return std::make_unique<Journal>(platform);
}

}  // namespace warpcamp::sim
