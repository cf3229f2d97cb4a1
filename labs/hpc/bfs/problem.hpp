#pragma once

#include <algorithm>
#include <any>
#include <functional>
#include <future>
#include <memory>
#include <span>
#include <string>

#include <warpcamp/lab/problem.hpp>

#include "bfs.hpp"
#include "bfs_review.hpp"
#include "own_graph.hpp"
#include "recipes.hpp"

namespace warpcamp::harness {

struct Bfs {
  using Function = decltype(lab::bfs);
  using Own = std::shared_ptr<const graphs::OwnGraph>;
  static constexpr const char* size_names[] = {"vertices"};

  static Cases cases() {
    using namespace graphs;
    return {{{1}, Scale::tiny, no_edges},
            {{5}, Scale::tiny, no_edges},
            {{3}, Scale::tiny, chain},
            {{16}, Scale::tiny, grid},
            {{49}, Scale::tiny, roads},
            {{33}, Scale::tiny, uniform},
            {{101}, Scale::tiny, sparse_arrows},
            {{300}, Scale::tiny, star},
            {{40}, Scale::small, dense},
            {{260}, Scale::small, chain},
            {.sizes = {size_t{110} * 110}, .scale = Scale::small, .data = grid, .counted = true},
            {{3001}, Scale::small, uniform},
            {{3001}, Scale::small, sparse_arrows},
            {{1024}, Scale::small, power_law},
            {{1024}, Scale::small, web},
            {{150'001}, Scale::medium, star},  // A block finds more than shared memory holds.
            {{size_t{701} * 701}, Scale::large, roads},
            {{1'000'003}, Scale::large, uniform},
            {{2'000'003}, Scale::large, sparse_arrows},
            {{1 << 18}, Scale::large, power_law},
            {{1'000'000'000}, Scale::limit, no_edges},
            {{500'000'001}, Scale::limit, chain}};
  }

  static Case read(const std::string& path, const Settings& settings) {
    return graphs::read_case(path, settings.integer("source"));
  }

  // `graph()` is called only if the arrays are filled.
  static auto describe(size_t vertices, size_t edges, bool undirected, int source,
                       const std::function<const graphs::HostGraph&()>& graph) {
    const auto copy_of = [&](auto member) {
      return [=](std::span<int> array) { std::ranges::copy(graph().*member, array.begin()); };
    };
    return std::tuple{
        scalar(static_cast<int>(vertices)),
        scalar(static_cast<int>(edges)),
        input_from<int>("starts", {vertices + 1}, copy_of(&graphs::HostGraph::starts)),
        input_from<int>("neighbours", {edges}, copy_of(&graphs::HostGraph::neighbours)),
        scalar(undirected),
        scalar(source),
        output<int>("levels", {vertices}).with_tolerated_races()};
  }

  static auto arguments(const Case& test_case, Random& random) {
    if (test_case.content.has_value()) {
      const auto own = std::any_cast<Own>(test_case.content);
      return describe(test_case[0], own->graph.neighbours.size(), own->undirected, own->source,
                      [own]() -> auto& { return own->graph; });
    }
    const graphs::Recipe recipe =
        graphs::recipe_for(test_case.data, static_cast<int>(test_case[0]), random);
    const auto built = std::async(std::launch::deferred, graphs::build, recipe).share();
    return describe(test_case[0], recipe.edges(), recipe.undirected, recipe.source,
                    [built]() -> auto& { return built.get(); });
  }

  static void reference(int vertices, int edges, const int* starts, const int* neighbours,
                        bool /*undirected*/, int source, int* levels) {
    std::ranges::copy(graphs::search({vertices, edges, starts, neighbours}, source), levels);
  }

  static void review(Review& review, int vertices, int edges, const int* starts,
                     const int* neighbours, bool /*undirected*/, int /*source*/, int* levels) {
    const graphs::Levels found(levels, vertices);
    if (review.failed()) {
      graphs::explain(review, found, graphs::Levels(review.expected(levels), vertices));
    } else if (review.test_case().content.has_value()) {
      graphs::report_frontiers(review, {vertices, edges, starts, neighbours}, found);
    }
  }
};

}  // namespace warpcamp::harness
