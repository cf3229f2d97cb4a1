// The network's value on the CPU, in double precision.
#pragma once

#include <cstddef>
#include <vector>

#include <warpcamp/lab/parallel.hpp>
#include <warpcamp/lab/problem.hpp>

#include "contraction.hpp"

namespace warpcamp::harness {

struct Network {
  const float* left;
  const float* state;
  const float* op;
  const float* right;
  Extents e;

  size_t outputs() const { return size_t{1} * e.left * e.site * e.right; }
  double terms() const { return 1.0 * e.left * e.site * e.right * e.link * e.link; }

  double left_at(int x, int w, int a) const { return left[(x * e.link + w) * e.left + a]; }
  double state_at(int a, int s, int b) const { return state[(a * e.site + s) * e.right + b]; }
  double right_at(int y, int v, int b) const { return right[(y * e.link + v) * e.right + b]; }
  double op_at(int w, int v, int t, int s) const {
    return op[((w * e.link + v) * e.site + t) * e.site + s];
  }
};

/// The definition, as it stands in the lab's header.
inline void contract_by_index_loop(const Network& net, float* out) {
  const Extents e = net.e;
  for (size_t index = 0; index < net.outputs(); ++index) {
    const int x = index / e.right / e.site;
    const int t = index / e.right % e.site;
    const int y = index % e.right;
    double sum = 0;
    for (int a = 0; a < e.left; ++a) {
      for (int s = 0; s < e.site; ++s) {
        for (int w = 0; w < e.link; ++w) {
          for (int v = 0; v < e.link; ++v) {
            for (int b = 0; b < e.right; ++b) {
              sum += net.left_at(x, w, a) * net.state_at(a, s, b) * net.op_at(w, v, t, s) *
                     net.right_at(y, v, b);
            }
          }
        }
      }
    }
    out[index] = static_cast<float>(sum);
  }
}

namespace detail {

inline void add_scaled(double factor, const auto* from, double* to, int count) {
  for (int i = 0; i < count; ++i) to[i] += factor * from[i];
}

inline void contract_slice(const Network& net, int x, float* out, const Sample& sample) {
  const Extents e = net.e;
  const int sb = e.site * e.right;
  std::vector<double> wsb(e.link * sb);
  for (int a = 0; a < e.left; ++a) {
    for (int w = 0; w < e.link; ++w) {
      add_scaled(net.left_at(x, w, a), net.state + a * sb, &wsb[w * sb], sb);
    }
  }
  for (int t = 0; t < e.site; ++t) {
    std::vector<double> vb(e.link * e.right);
    for (int ws = 0; ws < e.link * e.site; ++ws) {
      for (int v = 0; v < e.link; ++v) {
        const double factor = net.op_at(ws / e.site, v, t, ws % e.site);
        add_scaled(factor, &wsb[ws * e.right], &vb[v * e.right], e.right);
      }
    }
    for (int y = 0; y < e.right; ++y) {
      const int index = (x * e.site + t) * e.right + y;
      if (!sample.includes(index)) continue;
      double sum = 0;
      for (size_t i = 0; i < vb.size(); ++i) sum += vb[i] * net.right[y * vb.size() + i];
      out[index] = static_cast<float>(sum);
    }
  }
}

}  // namespace detail

/// The same, two tensors at a time, for networks on which the loop would take hours.
inline void contract_in_pairs(const Network& net, float* out, const Sample& sample = {}) {
  const auto slice = [&](size_t x, size_t) { detail::contract_slice(net, x, out, sample); };
  in_parallel(net.e.left, slice, 1);
}

}  // namespace warpcamp::harness
