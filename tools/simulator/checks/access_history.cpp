#include "checks/access_history.hpp"

#include <utility>

namespace warpcamp::sim {

void AccessHistory::select(std::uint64_t index, int cell_bits) {
  Page& page = pages_[index];
  latest_index_ = index;
  latest_ = &page;
  if (page.cell_bits <= cell_bits) return;
  std::vector<Cell> finer(page_bytes >> cell_bits);
  if (!page.cells.empty()) {
    for (std::size_t i = 0; i < finer.size(); ++i) {
      finer[i] = page.cells[i >> (page.cell_bits - cell_bits)];
    }
  }
  page = {cell_bits, std::move(finer)};
}

const AccessHistory::Page* AccessHistory::find(std::uint64_t offset) const {
  const auto found = pages_.find(offset >> page_bits);
  return found == pages_.end() ? nullptr : &found->second;
}

void AccessHistory::forget_kernels() {
  pages_.clear();
  latest_index_ = no_page;
}

}  // namespace warpcamp::sim
