#include "observers/races/knowledge.hpp"

#include <array>

namespace warpcamp::sim {
namespace {

constexpr int branch_bits = 2;
constexpr std::size_t branches = 1 << branch_bits;

// Multiplying by an odd number spreads the keys out and keeps them distinct.
u64 key_of(Knowledge::Level level, u32 first_thread) {
  return (u64{first_thread} * 16 + static_cast<int>(level) + 1) * 0x9e3779b97f4a7c15;
}

std::size_t branch_of(u64 key, int depth) {
  return key << (branch_bits * depth) >> (64 - branch_bits);
}

}  // namespace

struct Knowledge::Node {
  u64 key = 0;  // 0 unless it is a leaf
  u32 clock = 0;
  std::array<Link, branches> children;
};

Knowledge::Knowledge(Level level, u32 first_thread, u32 clock)
    : root_(std::make_shared<const Node>(Node{key_of(level, first_thread), clock})) {}

bool Knowledge::covers(Level level, u32 first_thread, u32 clock) const {
  const u64 key = key_of(level, first_thread);
  const Node* node = root_.get();
  for (int depth = 0; node != nullptr && node->key == 0; ++depth) {
    node = node->children[branch_of(key, depth)].get();
  }
  return node != nullptr && node->key == key && clock < node->clock;
}

Knowledge::Link Knowledge::join(const Link& a, const Link& b, int depth) {
  if (!b || a == b) return a;
  if (!a) return b;
  if (a->key != 0 && a->key == b->key) return a->clock > b->clock ? a : b;

  const Link none;
  const auto child = [&](const Link* node, std::size_t branch) {
    if ((*node)->key == 0) return &(*node)->children[branch];
    return branch_of((*node)->key, depth) == branch ? node : &none;
  };
  Node joined;
  for (std::size_t branch = 0; branch < branches; ++branch) {
    joined.children[branch] = join(*child(&a, branch), *child(&b, branch), depth + 1);
  }
  if (joined.children == b->children) return b;
  if (joined.children == a->children) return a;
  return std::make_shared<const Node>(std::move(joined));
}

}  // namespace warpcamp::sim
