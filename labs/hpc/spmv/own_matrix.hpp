// A matrix from the user's file, and what can be asked of it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <warpcamp/lab/case.hpp>

#include "matrix_market.hpp"
#include "recipes.hpp"
#include "reference.hpp"

namespace warpcamp::harness::sparse {

struct OwnMatrix {
  SparseMatrix matrix;
  /// e . A e, for the error e of the CPU's solver before each step and after the last. Conjugate
  /// gradients lowers this at every step, which is not true of the residual.
  Vector energies;

  Recipe recipe() const {
    const lab::Csr a = matrix.view();
    double largest = 0;
    for (const double value : matrix.values) largest = std::max(largest, std::abs(value));
    return {a.rows, a.cols, largest,
            [a](int row) { return a.row_starts[row + 1] - a.row_starts[row]; },
            [a](int row, Row& entries) {
              for (int k = a.row_starts[row]; k < a.row_starts[row + 1]; ++k) {
                entries.push_back({a.columns[k], a.values[k]});
              }
            }};
  }
};

/// Solves A u = A 1 until the residual has fallen to 1e-10 of its start, for `most_steps` at most.
/// Gives no energies if the matrix is not for conjugate gradients.
inline Vector solve_for_ones(const lab::Csr& a, std::size_t most_steps) {
  if (!is_symmetric(a)) return {};
  const Vector ones(a.rows, 1);
  const Vector y = product(a, ones.data());
  // Where rows sum to 0, as in a graph's Laplacian, y is nothing but rounding errors.
  if (dot(ones, y) <= 1e-8 * norm({a.values, a.values + a.nonzeros})) return {};
  ConjugateGradients solver(a, y.data());
  Vector energies = {dot(ones, y)};
  const double enough = 1e-10 * norm(y);
  while (energies.size() <= most_steps && norm(solver.residual()) > enough) {
    if (!solver.step()) return {};
    energies.push_back(dot(difference(ones, solver.solution().data()), solver.residual()));
  }
  return energies;
}

inline Case read_case(const std::string& path) {
  const auto own = std::make_shared<OwnMatrix>(OwnMatrix{read_matrix_market(path)});
  const lab::Csr a = own->matrix.view();
  if (!std::isfinite(norm(own->matrix.values) * std::sqrt(a.nonzeros))) {
    throw BadInput(path + " has values so large that their sums could overflow a double.");
  }

  // These budgets keep the CPU's solver, and the simulator, to some seconds each.
  const std::size_t work = a.nonzeros + std::size_t{10} * a.rows + 5000;
  const std::size_t most_steps = std::min<std::size_t>(10'000, 3'000'000'000 / work);
  const std::size_t most_simulated_steps = 20'000'000 / work;
  own->energies = solve_for_ones(a, most_steps);
  const std::size_t steps = std::max<std::size_t>(own->energies.size(), 1) - 1;
  const auto rows = static_cast<std::size_t>(a.rows);
  Case test_case{.sizes = {rows, steps},
                 .seconds = 300,
                 .content = std::shared_ptr<const OwnMatrix>(own),
                 .simulated_sizes = {rows, std::min(steps, most_simulated_steps)}};
  if (std::max(a.rows, a.cols) > 1'000'000 || a.nonzeros > 4'000'000) {
    test_case.needs_gpu = "is " + std::to_string(a.rows) + " by " + std::to_string(a.cols) +
                          " with " + std::to_string(a.nonzeros) +
                          " entries. The simulator takes a million rows and columns, and 4 "
                          "million entries. Use a GPU.";
  }
  return test_case;
}

}  // namespace warpcamp::harness::sparse
