// Blocks go in topological order, each loop in one piece. All the ways back to a loop's top pass
// through one latch at its bottom, so that no lane starts an iteration before the others end
// theirs.
#include <algorithm>
#include <utility>

#include "code/passes.hpp"

namespace warpcamp::sim {
namespace {

using Nodes = std::vector<u32>;

bool ends_block(const Instruction& instruction) {
  const Op op = instruction.op;
  const bool leaves = op == Op::ret || op == Op::exit || op == Op::trap || op == Op::unsupported;
  return !instruction.targets.empty() || (leaves && instruction.guard == no_slot);
}

Instruction jump(u32 target, const Instruction& after) {
  return {.op = Op::branch,
          .weight = 0,
          .in_library = after.in_library,
          .site = after.site,
          .targets = {target}};
}

class Layout {
 public:
  explicit Layout(Function& function) {
    const std::vector<bool> starts = find_block_starts(function);
    Nodes block_at(function.code.size());
    for (std::size_t i = 0; i < function.code.size(); ++i) {
      if (starts[i]) blocks_.emplace_back();
      block_at[i] = blocks_.size() - 1;
      blocks_.back().push_back(std::move(function.code[i]));
    }
    for (u32 block = 0; block < blocks_.size(); ++block) {
      for (u32& target : successors(block)) target = block_at[target];
      const Instruction& last = blocks_[block].back();
      if (!ends_block(last)) blocks_[block].push_back(jump(block + 1, last));
    }
    number_.assign(blocks_.size(), unvisited);
    place_from(0);
  }

  std::vector<Instruction> take_code() {
    Nodes entries(blocks_.size());
    for (const u32 block : order_) {
      for (const u32 next : successors(block)) ++entries[next];
    }
    std::vector<Instruction> code;
    Nodes start(blocks_.size());
    for (const u32 block : order_) {
      const bool falls_through = !code.empty() && code.back().op == Op::branch &&
                                 code.back().targets == Nodes{block} && entries[block] == 1;
      if (falls_through) code.pop_back();
      start[block] = code.size();
      std::ranges::move(blocks_[block], std::back_inserter(code));
    }
    for (Instruction& instruction : code) {
      for (u32& target : instruction.targets) target = start[target];
    }
    return code;
  }

 private:
  static constexpr u32 unvisited = 0;
  static constexpr u32 done = UINT32_MAX;

  Nodes& successors(u32 block) { return blocks_[block].back().targets; }

  // Tarjan's algorithm over the unvisited blocks, without recursion. The strongly connected
  // components come out last first, and each starts with the block by which it was entered.
  std::vector<Nodes> find_components(u32 entry) {
    struct Visit {
      u32 block;
      u32 lowest;
      std::size_t next_edge = 0;
    };
    std::vector<Nodes> components;
    std::vector<Visit> path;
    Nodes open;
    const auto enter = [&](u32 block) {
      open.push_back(block);
      number_[block] = open.size();
      path.push_back({block, number_[block]});
    };
    for (enter(entry); !path.empty();) {
      Visit& visit = path.back();
      if (visit.next_edge < successors(visit.block).size()) {
        const u32 next = successors(visit.block)[visit.next_edge++];
        if (number_[next] == unvisited) {
          enter(next);
        } else {
          visit.lowest = std::min(visit.lowest, number_[next]);
        }
        continue;
      }
      const Visit finished = visit;
      path.pop_back();
      if (finished.lowest < number_[finished.block]) {
        path.back().lowest = std::min(path.back().lowest, finished.lowest);
        continue;
      }
      components.emplace_back(open.begin() + finished.lowest - 1, open.end());
      open.resize(finished.lowest - 1);
      for (const u32 block : components.back()) number_[block] = done;
    }
    return components;
  }

  void place_from(u32 entry) {
    std::vector<Nodes> components = find_components(entry);
    std::ranges::reverse(components);
    for (const Nodes& component : components) {
      const u32 top = component[0];
      if (component.size() > 1 || std::ranges::count(successors(top), top) > 0) {
        place_loop(component);
      } else {
        order_.push_back(top);
      }
    }
  }

  void place_loop(const Nodes& loop) {
    const u32 top = loop[0];
    const u32 latch = blocks_.size();
    blocks_.push_back({jump(top, blocks_[top].back())});
    number_.push_back(done);
    for (const u32 block : loop) {
      std::ranges::replace(successors(block), top, latch);
      number_[block] = unvisited;
    }
    place_from(top);
    order_.push_back(latch);
  }

  std::vector<std::vector<Instruction>> blocks_;
  Nodes number_;
  Nodes order_;
};

}  // namespace

std::vector<bool> find_block_starts(const Function& function) {
  std::vector<bool> starts(function.code.size() + 1);
  starts[0] = true;
  for (std::size_t i = 0; i < function.code.size(); ++i) {
    for (const u32 target : function.code[i].targets) starts[target] = true;
    if (ends_block(function.code[i])) starts[i + 1] = true;
  }
  return starts;
}

void order_blocks(Function& function) { function.code = Layout(function).take_code(); }

}  // namespace warpcamp::sim
