#pragma once

#include <vector>

#include "spmv.hpp"

namespace warpcamp::harness {

/// Owns the arrays of a lab::Csr, on the host.
struct SparseMatrix {
  int rows = 0;
  int cols = 0;
  std::vector<int> row_starts;
  std::vector<int> columns;
  std::vector<double> values;

  bool operator==(const SparseMatrix&) const = default;

  lab::Csr view() const {
    return {rows, cols, row_starts.back(), row_starts.data(), columns.data(), values.data()};
  }
};

}  // namespace warpcamp::harness
