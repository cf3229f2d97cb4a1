#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <map>
#include <sstream>

#include "hpc/spmv/matrix_market.hpp"
#include "labs/input_files.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using harness::Random;
using harness::SparseMatrix;
using Entries = std::map<std::pair<int, int>, double>;

SparseMatrix read_matrix(const std::string& text) {
  std::istringstream in(text);
  return harness::MatrixMarketReader(in, "a.mtx").read();
}

// Also requires that it is a well-formed Csr.
Entries entries_in(const SparseMatrix& matrix) {
  const auto& [rows, cols, starts, columns, values] = matrix;
  bool is_sound = std::ssize(starts) == rows + 1 && starts.front() == 0 &&
                  std::ranges::is_sorted(starts) && starts.back() == std::ssize(columns) &&
                  columns.size() == values.size();
  Entries entries;
  for (int row = 0; row < rows && is_sound; ++row) {
    for (int k = starts[row], previous = -1; k < starts[row + 1]; previous = columns[k++]) {
      is_sound = is_sound && columns[k] > previous && columns[k] < cols;
      entries[{row, columns[k]}] = values[k];
    }
  }
  REQUIRE(is_sound);
  return entries;
}

// A random matrix, and a file of it with all the liberties that writers take.
class Specimen {
 public:
  explicit Specimen(Random& random) : random_(random) {
    const std::string field = one_of({"real", "integer", "pattern"});
    const std::string symmetry = field == "pattern"
                                     ? one_of({"general", "symmetric"})
                                     : one_of({"general", "symmetric", "skew-symmetric"});
    line_end_ = one_of({"\n", "\r\n", "\r"});
    rows = random.integer(1, 9);
    cols = symmetry == "general" ? random.integer(1, 9) : rows;
    const bool upper = random.integer(0, 3) == 0;
    std::string body;
    int count = 0;
    for (int tries = random.integer(0, 30); tries > 0; --tries) {
      const int row = random.integer(0, rows - 1);
      const int col = random.integer(0, cols - 1);
      if (symmetry != "general" && (upper ? row > col : row < col)) continue;
      if (symmetry == "skew-symmetric" && row == col) continue;
      // Eighths add up exactly, in any order.
      const double value =
          field == "pattern" ? 1 : random.integer(-99, 99) / (field == "real" ? 8.0 : 1);
      entries[{row, col}] += value;
      if (symmetry != "general" && row != col)
        entries[{col, row}] += symmetry == "symmetric" ? value : -value;
      body += line({std::to_string(row + 1), std::to_string(col + 1), spelt(value, field)});
      ++count;
    }
    text = one_of({"", "", "\xEF\xBB\xBF"});
    text += in_any_case(fmt::format("%%MatrixMarket matrix coordinate {} {}", field, symmetry));
    text += line_end_ + line({std::to_string(rows), std::to_string(cols), std::to_string(count)});
    text += body;
    if (random.integer(0, 1) == 0) text.resize(text.size() - line_end_.size());
  }

  int rows = 0;
  int cols = 0;
  Entries entries;
  std::string text;

 private:
  std::string one_of(const std::vector<std::string>& choices) {
    return choices[random_.integer(0, static_cast<int>(choices.size()) - 1)];
  }

  std::string in_any_case(std::string words) {
    for (char& letter : words) {
      letter = static_cast<char>(random_.integer(0, 1) == 0 ? std::toupper(letter) : letter);
    }
    return words;
  }

  std::string spelt(double value, const std::string& field) {
    if (field == "pattern") return {};
    if (field == "integer") return fmt::format("{}", value);
    std::string fortran = fmt::format("{:.9E}", value);
    std::ranges::replace(fortran, 'E', 'D');
    return one_of({fmt::format("{}", value), fmt::format("{:+.9e}", value), fortran});
  }

  std::string line(const std::vector<std::string>& words) {
    std::string made = one_of({"", "", "", line_end_, " \t" + line_end_, "% 1 1 1" + line_end_});
    made += one_of({"", "  "});
    for (const std::string& word : words) made += word + one_of({" ", "\t", "   "});
    return made + line_end_;
  }

  Random& random_;
  std::string line_end_;
};

}  // namespace

TEST_CASE("a Matrix Market file gives its matrix, however it is spelt") {
  for (int seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    const Specimen specimen(random);
    CAPTURE(seed, specimen.text);
    const SparseMatrix matrix = read_matrix(specimen.text);
    REQUIRE(std::pair(matrix.rows, matrix.cols) == std::pair(specimen.rows, specimen.cols));
    REQUIRE(entries_in(matrix) == specimen.entries);
  }
}

TEST_CASE("a damaged Matrix Market file gives a sound matrix or a refusal") {
  int accepted = 0;
  for (int seed = 0; seed < 3000; ++seed) {
    Random random(seed);
    const std::string whole = Specimen(random).text;
    const std::string text = damaged(whole, random);
    CAPTURE(seed, text);
    if (refusal_of([&] { entries_in(read_matrix(text)); }) == "accepted") ++accepted;
  }
  CHECK(accepted > 50);
  CHECK(accepted < 1500);
}

TEST_CASE("a Matrix Market array goes down its columns") {
  const auto array = [](const std::string& rest) {
    return entries_in(read_matrix("%%MatrixMarket matrix array real " + rest));
  };
  CHECK(array("general\n2 3\n1\n2\n0\n4\n5\n0\n") ==
        Entries{{{0, 0}, 1}, {{1, 0}, 2}, {{1, 1}, 4}, {{0, 2}, 5}});
  CHECK(array("symmetric\n2 2\n1\n2\n3\n") ==
        Entries{{{0, 0}, 1}, {{1, 0}, 2}, {{0, 1}, 2}, {{1, 1}, 3}});
  CHECK(array("skew-symmetric\n3 3\n1\n0\n3\n") ==
        Entries{{{1, 0}, 1}, {{0, 1}, -1}, {{2, 1}, 3}, {{1, 2}, -3}});
}

TEST_CASE("SciPy's unsigned integers are read as integers") {
  const auto matrix_of = [](const std::string& field) {
    return read_matrix("%%MatrixMarket matrix coordinate " + field + " general\n2 2 1\n1 2 7\n");
  };
  CHECK(matrix_of("unsigned-integer").values == matrix_of("integer").values);
}

TEST_CASE("a wrong Matrix Market file is refused with its line and its cause") {
  const auto refusal = [](const std::string& text) {
    return refusal_of([&] { read_matrix(text); });
  };
  CHECK_THAT(refusal(""), ContainsSubstring("empty"));
  CHECK_THAT(refusal("2 2 1\n1 1 1\n"), ContainsSubstring("banner"));
  CHECK_THAT(refusal("\x1F\x8B\x08"), ContainsSubstring("compressed"));
  CHECK_THAT(refusal("\xFF\xFE%"), ContainsSubstring("UTF-16"));
  CHECK_THAT(refusal(std::string(1 << 20, 'x')), ContainsSubstring("too long"));
  const auto cases = std::to_array<std::pair<std::string, std::string>>({
      {"complex general\n1 1 1\n1 1 1 0", "says \"complex\""},
      {"real hermitian\n1 1 1\n1 1 1", "says \"hermitian\""},
      {"pattern skew-symmetric\n2 2 1\n2 1", "no values"},
      {"real general\n% only a comment", "ends before its line of sizes"},
      {"real general\n2 2 1\n0 1 1", "line 3: row \"0\" is out of range"},
      {"real general\n2 3 1\n\n1 4 1", "line 4: column \"4\" is out of range"},
      {"real general\n2 2 1\n4294967297 1 1", "out of range"},
      {"real general\n2 2 1\n1.5 1 1", "not a whole number"},
      {"real general\n2 2 2\n1 1 1", "ends after 1 of the 2"},
      {"real general\n2 2 1\n1 1 1\n2 2 1", "more entries"},
      {"real general\n9999 9999 99999999\n1 1 1", "cannot hold"},
      {"real general\n9 9 99999999999999999999\n1 1 1", "the lab's limit"},
      {"real general\n2000000000 2 1\n1 1 1", "the lab's limit"},
      {"real general\n-2 2 1\n1 1 1", "out of range"},
      {"real general\n2 2 1\n1 1", "a row, a column and a value"},
      {"real general\n2 2 1\n1 1 1,5", "no comma"},
      {"real general\n2 2 1\n1 1 nan", "not a finite number"},
      {"real general\n2 2 1\n1 1 1e999", "not a finite number"},
      {"integer general\n2 2 1\n1 1 1.5", "says integer"},
      {"real symmetric\n2 3 1\n1 1 1", "not square"},
      {"real symmetric\n2 2 2\n1 2 1\n2 1 1", "both (2, 1) and (1, 2)"},
      {"real skew-symmetric\n2 2 1\n1 1 1", "zeros on its diagonal"},
  });
  for (const auto& [rest, cause] : cases) {
    CHECK_THAT(refusal("%%MatrixMarket matrix coordinate " + rest), ContainsSubstring(cause));
  }
}

}  // namespace warpcamp::test
