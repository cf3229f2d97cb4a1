// The peer. The toolkit has no graph search, so this one is ours, with all its kernels from CUB. A
// level is a loop over the frontier's vertices or, after a scan of their degrees, over its edges:
// whichever is faster on the graph. A large frontier of an undirected graph is pulled instead.
// It is not cuGraph or Gunrock, and says nothing of their speed.
#include <array>
#include <cub/device/device_for.cuh>
#include <cub/device/device_scan.cuh>
#include <map>
#include <tuple>

#include <warpcamp/buffer.hpp>
#include <warpcamp/error.hpp>
#include <warpcamp/lab/tuning.cuh>

#include "bfs.hpp"
#include "levels.cuh"

using warpcamp::check;

struct Level {
  lab::Graph graph;
  int* levels;
  int* queue;
  int* degrees;  // of the vertices in the queue, if the search goes by edges
  int* tail;
  int number = 1;
  int begin = 0;  // The frontier is the queue from here up to `end`.
  int end = 1;

  __device__ void append(int vertex) const {
    const int place = atomicAdd(tail, 1);
    queue[place] = vertex;
    if (degrees != nullptr) degrees[place] = graph.starts[vertex + 1] - graph.starts[vertex];
  }

  __device__ void follow(int edge) const {
    const int neighbour = graph.neighbours[edge];
    if (claim(levels, neighbour, number)) append(neighbour);
  }
};

struct Start : Level {
  int source;

  __device__ void operator()(int) const {
    levels[source] = 0;
    *tail = 0;
    append(source);
  }
};

struct PushVertex : Level {
  __device__ void operator()(int i) const {
    const int vertex = queue[begin + i];
    const int last = graph.starts[vertex + 1];
    for (int edge = graph.starts[vertex]; edge < last; ++edge) follow(edge);
  }
};

// The frontier's degrees have been replaced by their inclusive sums.
struct PushEdge : Level {
  __device__ void operator()(int i) const {
    int low = begin;
    for (int high = end - 1; low < high;) {
      const int middle = (low + high) / 2;
      if (degrees[middle] <= i) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    follow(graph.starts[queue[low] + 1] - (degrees[low] - i));
  }
};

struct Pull : Level {
  __device__ void operator()(int vertex) const {
    if (levels[vertex] != unreached) return;
    const int last = graph.starts[vertex + 1];
    int edge = graph.starts[vertex];
    while (edge < last && load_relaxed(&levels[graph.neighbours[edge]]) != number - 1) ++edge;
    if (edge == last) return;
    store_relaxed(&levels[vertex], number);
    append(vertex);
  }
};

struct Way {
  bool by_edges;
  int pull_divisor;  // A level pulls if its edges pass the vertices and edges left, over this.
};

constexpr std::array<Way, 4> ways = {{{false, 4}, {false, 12}, {true, 4}, {true, 12}}};

class Search {
 public:
  Search(lab::Graph graph, bool undirected, int source, int* levels, Gpu& gpu)
      : first_{graph, levels, gpu.scratch<int>(graph.vertices), gpu.scratch<int>(graph.vertices),
               gpu.scratch<int>(1)},
        undirected_(undirected),
        source_(source) {
    check(cub::DeviceScan::InclusiveSum(nullptr, scan_bytes_, first_.degrees, first_.degrees,
                                        graph.vertices));
    scan_storage_ = gpu.scratch<char>(scan_bytes_);
  }

  void run(Way way, cudaStream_t stream) const {
    const auto [by_edges, pull_divisor] = way;
    Level level = first_;
    if (!by_edges) level.degrees = nullptr;
    const int vertices = level.graph.vertices;
    check(cudaMemsetAsync(level.levels, unreached, vertices * sizeof(int), stream));
    check(cub::DeviceFor::Bulk(1, Start{level, source_}, stream));
    for (int edges_left = level.graph.edges; level.begin < level.end; ++level.number) {
      const int size = level.end - level.begin;
      // With no scan, the frontier's vertices are taken to have the mean degree.
      const int edges = by_edges ? scan_degrees(level, stream)
                                 : static_cast<int>(1.0 * level.graph.edges * size / vertices);
      edges_left -= edges;
      if (undirected_ && edges > (vertices + edges_left) / pull_divisor) {
        check(cub::DeviceFor::Bulk(vertices, Pull{level}, stream));
      } else if (by_edges) {
        check(cub::DeviceFor::Bulk(edges, PushEdge{level}, stream));
      } else {
        check(cub::DeviceFor::Bulk(size, PushVertex{level}, stream));
      }
      level.begin = level.end;
      level.end = fetch(level.tail, stream);
    }
  }

 private:
  static int fetch(const int* on_device, cudaStream_t stream) {
    static warpcamp::PinnedBuffer<int> value(1);
    check(cudaMemcpyAsync(value.data(), on_device, sizeof(int), cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    return value[0];
  }

  // Gives the number of the frontier's edges.
  int scan_degrees(const Level& level, cudaStream_t stream) const {
    int* degrees = level.degrees + level.begin;
    size_t bytes = scan_bytes_;
    check(cub::DeviceScan::InclusiveSum(scan_storage_, bytes, degrees, degrees,
                                        level.end - level.begin, stream));
    return fetch(level.degrees + level.end - 1, stream);
  }

  Level first_;
  bool undirected_;
  int source_;
  size_t scan_bytes_ = 0;
  char* scan_storage_ = nullptr;
};

void lab::bfs(int vertices, int edges, const int* starts, const int* neighbours, bool undirected,
              int source, int* levels, Gpu& gpu) {
  static std::map<std::tuple<int, int, bool>, Way> fastest;
  const Search search({vertices, edges, starts, neighbours}, undirected, source, levels, gpu);
  // A small graph takes far less time to search than to time.
  if (edges < 200'000) return search.run({edges > 8LL * vertices, 4}, gpu.stream);
  const auto [choice, is_new] = fastest.try_emplace({vertices, edges, undirected});
  if (is_new) {
    const auto run = [&](int way, cudaStream_t stream) { search.run(ways.at(way), stream); };
    choice->second = ways.at(warpcamp::vendor::fastest_way(ways.size(), run));
  }
  search.run(choice->second, gpu.stream);
}
