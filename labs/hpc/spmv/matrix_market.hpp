// Reads the Matrix Market exchange format: a banner, comments, a line of sizes, and an entry a
// line.
#pragma once

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <istream>
#include <numeric>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <warpcamp/lab/case.hpp>

#include "sparse_matrix.hpp"

namespace warpcamp::harness {

class MatrixMarketReader {
 public:
  static constexpr std::int64_t longest_side = 50'000'000;
  static constexpr std::int64_t most_entries = 200'000'000;

  MatrixMarketReader(std::istream& in, std::string name) : in_(in), name_(std::move(name)) {}

  /// Fills in the other half of a symmetric matrix, sorts the entries, and adds up repeated ones.
  /// All failures throw a BadInput that begins with the file's name.
  SparseMatrix read() {
    const std::int64_t file_bytes = in_.seekg(0, std::ios::end).tellg();
    in_.seekg(0);
    read_banner();
    read_sizes(file_bytes);
    for (std::int64_t count = 0; count < promised_; ++count) {
      if (!next_data_line()) {
        refuse("the file ends after ", count, " of the ", promised_, " entries that it promises.");
      }
      is_dense_ ? read_dense_entry() : read_sparse_entry();
    }
    if (next_data_line()) refuse("there are more entries than the ", promised_, " promised.");
    merge_repeats();
    return compress();
  }

 private:
  enum class Field { real, integer, pattern, unsigned_integer };  // The last is SciPy's.
  enum class Symmetry { general, symmetric, skew };

  struct Entry {
    int row;
    int col;
    double value;
    bool was_mirrored;  ///< the file has it above the diagonal
  };

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    std::ostringstream message;
    message << name_ << (line_number_ > 0 ? ", line " + std::to_string(line_number_) : "") << ": ";
    (message << ... << parts);
    throw BadInput(message.str());
  }

  static std::string quoted(const std::string& word) {
    std::string shown = word.substr(0, 40);
    std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return '"' + shown + '"';
  }

  // Splits the next line into words_, in lower case. Lines end in LF, CRLF or CR.
  bool next_line(bool drop_comment) {
    constexpr int end_of_file = std::istream::traits_type::eof();
    constexpr int longest_line = 1024;  // as the format has it; comments are let off
    std::streambuf& file = *in_.rdbuf();
    if (file.sgetc() == end_of_file) return false;
    ++line_number_;
    words_.clear();
    bool in_word = false;
    bool in_comment = false;
    int length = 0;
    int letter = file.sbumpc();
    for (; letter != end_of_file && letter != '\n' && letter != '\r'; letter = file.sbumpc()) {
      in_comment = in_comment || (drop_comment && letter == '%');
      if (in_comment || std::isspace(letter) != 0) {
        in_word = false;
        continue;
      }
      if (++length > longest_line) refuse("this is no Matrix Market file: the line is too long.");
      if (!std::exchange(in_word, true)) words_.emplace_back();
      words_.back() += static_cast<char>(std::tolower(letter));
    }
    if (letter == '\r' && file.sgetc() == '\n') file.sbumpc();
    return true;
  }

  bool next_data_line(bool drop_comments = true) {
    while (next_line(drop_comments)) {
      if (!words_.empty()) return true;
    }
    return false;
  }

  void skip_byte_order_mark() {
    std::string start(3, '\0');
    in_.read(start.data(), 3);
    if (start.starts_with("\x1F\x8B")) refuse("it is compressed. Unpack the .mtx file first.");
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
      refuse("it is saved as UTF-16. Save it as UTF-8.");
    }
    in_.clear();
    in_.seekg(start == "\xEF\xBB\xBF" ? 3 : 0);
  }

  int choose(const std::string& word, std::initializer_list<std::string_view> choices) const {
    const auto* found = std::ranges::find(choices, word);
    if (found != choices.end()) return static_cast<int>(found - choices.begin());
    std::string list;
    for (const std::string_view choice : choices) list.append(list.empty() ? "" : " or ") += choice;
    refuse("the banner says ", quoted(word), ", where the lab takes ", list, '.');
  }

  void read_banner() {
    skip_byte_order_mark();
    if (!next_data_line(false)) refuse("it is empty.");
    if (words_.size() != 5 || (words_[0] != "%%matrixmarket" && words_[0] != "%matrixmarket")) {
      refuse("a Matrix Market file starts with a banner of five words, such as ",
             "%%MatrixMarket matrix coordinate real general.");
    }
    choose(words_[1], {"matrix"});
    is_dense_ = choose(words_[2], {"coordinate", "array"}) == 1;
    field_ =
        static_cast<Field>(choose(words_[3], {"real", "integer", "pattern", "unsigned-integer"}));
    symmetry_ =
        static_cast<Symmetry>(choose(words_[4], {"general", "symmetric", "skew-symmetric"}));
    if (field_ == Field::pattern && (is_dense_ || symmetry_ == Symmetry::skew)) {
      refuse("a pattern has no values, so it can be neither an array nor skew-symmetric.");
    }
  }

  void expect_words(std::size_t count, const char* meaning) const {
    if (words_.size() == count) return;
    refuse("expected ", meaning, " with spaces between numbers, but the line has ", words_.size(),
           words_.size() == 1 ? " word: " : " words, from ", quoted(words_[0]), '.');
  }

  double number(const std::string& word) const {
    std::string text = word;
    std::ranges::replace(text, 'd', 'e');  // Fortran writes a double as 1.5D+03.
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (end != text.c_str() + text.size() || !std::isfinite(value) || text.find('x') != text.npos) {
      refuse(quoted(word), " is not a finite number.",
             word.find(',') == word.npos ? "" : " Write numbers as 1234.5, with no comma.");
    }
    return value;
  }

  // Some writers print every number as a real one, such as 1e+05 for a row.
  std::int64_t whole_number(const std::string& word, const char* meaning, std::int64_t low,
                            std::int64_t high, const char* whose) const {
    const double value = number(word);
    if (value != std::floor(value)) refuse(meaning, ' ', quoted(word), " is not a whole number.");
    if (value < static_cast<double>(low) || value > static_cast<double>(high)) {
      refuse(meaning, ' ', quoted(word), " is out of range: ", whose, ' ', low, " to ", high, '.');
    }
    return static_cast<std::int64_t>(value);
  }

  void read_sizes(std::int64_t file_bytes) {
    if (!next_data_line()) refuse("the file ends before its line of sizes.");
    expect_words(is_dense_ ? 2 : 3, is_dense_ ? "rows and columns" : "rows, columns and entries");
    const char* limit = "the lab's limit is";
    rows_ = whole_number(words_[0], "the count of rows", 1, longest_side, limit);
    cols_ = whole_number(words_[1], "the count of columns", 1, longest_side, limit);
    if (symmetry_ != Symmetry::general && rows_ != cols_) {
      refuse("a matrix of ", rows_, " by ", cols_, " is not square, so it can have no symmetry.");
    }
    if (!is_dense_) {
      promised_ = whole_number(words_[2], "the count of entries", 0, most_entries, limit);
    } else if (symmetry_ == Symmetry::general) {
      promised_ = rows_ * cols_;
    } else {
      promised_ = rows_ * (symmetry_ == Symmetry::skew ? rows_ - 1 : rows_ + 1) / 2;
    }
    if (promised_ > most_entries)
      refuse("it has ", promised_, " entries: ", limit, ' ', most_entries, '.');
    // A number takes at least a digit and a space.
    if (2 * promised_ * (is_dense_ ? 1 : 2) > file_bytes) {
      refuse("it promises ", promised_, " entries, which a file of ", file_bytes,
             " bytes cannot hold. Is it truncated?");
    }
    dense_row_ = first_dense_row();
  }

  double value_in(const std::string& word) const {
    const double value = number(word);
    if (field_ == Field::integer && value != std::floor(value)) {
      refuse("the banner says integer, but ", quoted(word), " is not one.");
    }
    if (field_ == Field::unsigned_integer && (value != std::floor(value) || value < 0)) {
      refuse("the banner says unsigned-integer, but ", quoted(word), " is not one.");
    }
    return value;
  }

  double mirror_image(double value) const { return symmetry_ == Symmetry::skew ? -value : value; }

  void read_sparse_entry() {
    const bool has_value = field_ != Field::pattern;
    expect_words(has_value ? 3 : 2,
                 has_value ? "a row, a column and a value" : "a row and a column");
    const auto row = static_cast<int>(whole_number(words_[0], "row", 1, rows_, "rows run from"));
    const auto col =
        static_cast<int>(whole_number(words_[1], "column", 1, cols_, "columns run from"));
    const double value = has_value ? value_in(words_[2]) : 1;
    if (symmetry_ == Symmetry::skew && row == col && value != 0) {
      refuse("a skew-symmetric matrix has only zeros on its diagonal.");
    }
    if (symmetry_ != Symmetry::general && col > row) {
      entries_.push_back({col - 1, row - 1, mirror_image(value), true});
    } else {
      entries_.push_back({row - 1, col - 1, value, false});
    }
  }

  // An array goes down each column in turn, and with a symmetry only through the lower triangle.
  int first_dense_row() const {
    if (symmetry_ == Symmetry::general) return 0;
    return symmetry_ == Symmetry::skew ? dense_col_ + 1 : dense_col_;
  }

  void read_dense_entry() {
    expect_words(1, "one value");
    const double value = value_in(words_[0]);
    if (value != 0) entries_.push_back({dense_row_, dense_col_, value, false});
    if (++dense_row_ < rows_) return;
    ++dense_col_;
    dense_row_ = first_dense_row();
  }

  void merge_repeats() {
    line_number_ = 0;
    const auto place = [](const Entry& entry) { return std::pair(entry.row, entry.col); };
    std::ranges::stable_sort(entries_, {}, place);
    std::size_t kept = 0;
    for (const Entry& entry : entries_) {
      if (kept == 0 || place(entry) != place(entries_[kept - 1])) {
        entries_[kept++] = entry;
      } else if (entry.was_mirrored == entries_[kept - 1].was_mirrored) {
        entries_[kept - 1].value += entry.value;
      } else {
        // Adding them would double a whole matrix that is merely labelled as symmetric.
        refuse("it has both (", entry.row + 1, ", ", entry.col + 1, ") and (", entry.col + 1, ", ",
               entry.row + 1, "), though a file with a symmetry holds one triangle. ",
               "If it holds the whole matrix, its banner should say general.");
      }
    }
    entries_.resize(kept);
  }

  // Rows come out sorted: each gets its own entries first, and then the mirror images of later
  // rows'.
  SparseMatrix compress() const {
    const auto for_each_entry = [&](const auto& visit) {
      for (const Entry& entry : entries_) {
        visit(entry.row, entry.col, entry.value);
        if (symmetry_ == Symmetry::general || entry.row == entry.col) continue;
        visit(entry.col, entry.row, mirror_image(entry.value));
      }
    };
    SparseMatrix matrix{static_cast<int>(rows_), static_cast<int>(cols_),
                        std::vector<int>(rows_ + 1)};
    std::vector<int>& starts = matrix.row_starts;
    for_each_entry([&](int row, int, double) { ++starts[row + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    matrix.columns.resize(starts.back());
    matrix.values.resize(starts.back());
    std::vector<int> next = starts;
    for_each_entry([&](int row, int col, double value) {
      matrix.columns[next[row]] = col;
      matrix.values[next[row]++] = value;
    });
    return matrix;
  }

  std::istream& in_;
  std::string name_;
  std::int64_t line_number_ = 0;
  std::vector<std::string> words_;
  bool is_dense_ = false;
  Field field_ = Field::real;
  Symmetry symmetry_ = Symmetry::general;
  std::int64_t rows_ = 0;
  std::int64_t cols_ = 0;
  std::int64_t promised_ = 0;
  int dense_row_ = 0;
  int dense_col_ = 0;
  std::vector<Entry> entries_;
};

inline SparseMatrix read_matrix_market(const std::string& path) {
  std::ifstream file;
  if (std::filesystem::is_regular_file(path)) file.open(path, std::ios::binary);
  if (!file.is_open()) throw BadInput(path + " is not a file that can be read.");
  return MatrixMarketReader(file, path).read();
}

}  // namespace warpcamp::harness
