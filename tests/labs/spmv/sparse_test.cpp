#include <any>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <tuple>

#include "hpc/spmv/own_matrix.hpp"
#include "labs/input_files.hpp"

namespace warpcamp::test {
namespace {

namespace sparse = harness::sparse;

harness::SparseMatrix assembled(const sparse::Recipe& recipe) {
  harness::SparseMatrix matrix{recipe.rows, recipe.cols, {0}};
  for (int row = 0; row < recipe.rows; ++row) {
    sparse::Row entries;
    recipe.append(row, entries);
    REQUIRE(std::ssize(entries) == recipe.length(row));
    for (const auto& [column, value] : entries) {
      matrix.columns.push_back(column);
      matrix.values.push_back(value);
    }
    matrix.row_starts.push_back(static_cast<int>(matrix.columns.size()));
  }
  return matrix;
}

}  // namespace

TEST_CASE("public matrices have the nonzeros and norms that others have found") {
  for (const auto& [name, nonzeros, norm, is_solved] :
       {std::tuple{"494_bus.mtx", 1666, 2198.665256, true},
        {"karate.mtx", 156, 34.813790, false}}) {
    const harness::Case read = sparse::read_case(public_file(name));
    const auto own = std::any_cast<std::shared_ptr<const sparse::OwnMatrix>>(read.content);
    const lab::Csr a = own->matrix.view();
    CHECK(a.nonzeros == nonzeros);
    CHECK_THAT(sparse::norm(sparse::product(a, sparse::Vector(a.cols, 1).data())),
               Catch::Matchers::WithinAbs(norm, 1e-6));
    CHECK((read[1] > 0) == is_solved);
  }
}

TEST_CASE("the generated matrices are what the benchmark and the solver take them for") {
  harness::Random random(2);
  for (const int rows : {1, 77, 5000}) {
    CHECK(assembled(sparse::power_law_rows(rows, random)).view().nonzeros ==
          sparse::zipf_nonzeros(rows));
  }
  const harness::SparseMatrix cube = assembled(sparse::seven_point_matrix(216, random));
  CHECK(cube.view().nonzeros == (7 * 6 - 6) * 6 * 6);
  for (const harness::SparseMatrix& matrix : {cube, assembled(sparse::band_matrix(100, random))}) {
    const sparse::Vector energies = sparse::solve_for_ones(matrix.view(), 100);
    REQUIRE(energies.size() > 5);
    CHECK(std::is_sorted(energies.rend() - 5, energies.rend()));
    CHECK(std::abs(energies.back()) < 1e-16 * energies.front());
  }
}

TEST_CASE("the solver is left out where it has no answer to find") {
  const auto steps = [](std::vector<double> values) {
    const harness::SparseMatrix matrix{2, 2, {0, 2, 4}, {0, 1, 0, 1}, std::move(values)};
    return std::ssize(sparse::solve_for_ones(matrix.view(), 10)) - 1;
  };
  CHECK(steps({4, 1, 1, 3}) == 2);
  CHECK(steps({4, 1, 2, 3}) < 0);    // not symmetric
  CHECK(steps({4, 1, 1, -3}) < 0);   // indefinite
  CHECK(steps({1, -1, -1, 1}) < 0);  // rows that sum to 0
}

}  // namespace warpcamp::test
