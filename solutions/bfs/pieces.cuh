// A frontier is kept as its vertices' lists of edges, with the long ones cut into pieces.
#pragma once

#include "bfs.hpp"

using lab::Graph;

constexpr int longest_piece = 128;

// Neighbouring elements of graph.neighbours.
struct alignas(8) Edges {
  int begin;
  int end;

  __device__ int size() const { return end - begin; }
  __device__ int pieces() const { return (size() + longest_piece - 1) / longest_piece; }

  __device__ Edges take_piece() {
    const Edges piece{begin, min(end, begin + longest_piece)};
    begin = piece.end;
    return piece;
  }
};

inline __device__ Edges edges_of(Graph graph, int vertex) {
  return {graph.starts[vertex], graph.starts[vertex + 1]};
}

struct alignas(8) Size {
  int pieces;
  int edges;
};

// The next frontier, while it grows.
struct Queue {
  Edges* pieces;
  Size* size;

  __device__ Edges* make_room(Size more) const {
    atomicAdd(&size->edges, more.edges);
    return pieces + atomicAdd(&size->pieces, more.pieces);
  }

  __device__ void add(Edges list) const {
    if (list.size() == 0) return;
    Edges* place = make_room({list.pieces(), list.size()});
    while (list.size() > 0) *place++ = list.take_piece();
  }
};

struct Frontier {
  Edges* pieces;
  Size size;

  // How many lanes share a piece: enough for the mean one, up to a warp.
  __host__ __device__ int lanes() const {
    int lanes = 1;
    while (lanes < 32 && lanes * size.pieces < size.edges) lanes *= 2;
    return lanes;
  }

  // Each frontier follows the one before, in one array.
  __host__ __device__ Edges* end() const { return pieces + size.pieces; }
};

// No vertex is in two frontiers, and only the last piece of its list is short.
inline Edges* room_for_frontiers(Graph graph, Gpu& gpu) {
  return gpu.scratch<Edges>(graph.vertices + graph.edges / longest_piece);
}
