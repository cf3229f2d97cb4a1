#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

namespace warpcamp::harness {

/// Calls `work(first, last)` on all cores for pieces of at most `piece` indices that cover
/// [0, count). It lets a plain loop serve as the reference for billions of elements.
inline void in_parallel(std::size_t count,
                        const std::function<void(std::size_t first, std::size_t last)>& work,
                        std::size_t piece = std::size_t{1} << 18) {
  std::atomic<std::size_t> next = 0;
  const auto take_pieces = [&] {
    for (auto first = next.fetch_add(piece); first < count; first = next.fetch_add(piece)) {
      work(first, std::min(first + piece, count));
    }
  };
  const std::size_t threads =
      std::min<std::size_t>(std::thread::hardware_concurrency(), count / piece);
  std::vector<std::jthread> others;
  for (std::size_t i = 1; i < threads; ++i) others.emplace_back(take_pieces);
  take_pieces();
}

}  // namespace warpcamp::harness
