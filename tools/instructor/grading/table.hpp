// A CSV file whose cells can be changed while every other byte stays as it was.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace warpcamp {

struct TableCell {
  std::string text;       ///< without its quotes, or spaces at either end
  std::size_t begin = 0;  ///< where it is in the file
  std::size_t end = 0;
};

using TableRow = std::vector<TableCell>;

class Table {
 public:
  /// Finds the separator and the header. Any encoding will do in which ASCII is itself. Throws
  /// std::invalid_argument, with a clause about "it", if this is no such file.
  explicit Table(std::string text);

  char separator() const { return separator_; }
  const TableRow& header() const { return header_; }

  /// Those below the header that are not empty.
  const std::vector<TableRow>& rows() const { return rows_; }

  /// Empty past the end of a short row.
  const std::string& at(std::size_t row, std::size_t column) const;

  using Changes =
      std::map<std::pair<std::size_t, std::size_t>, std::string>;  ///< by row and column

  /// The whole file, with new text in those cells.
  std::string with(const Changes& changes) const;

 private:
  std::string text_;
  char separator_ = ',';
  TableRow header_;
  std::vector<TableRow> rows_;
};

/// The text of a CSV file. Throws std::invalid_argument as Table does, also past 8 MB.
std::string table_text(const fs::path& file);

/// A cell for a file with commas, which a spreadsheet will show as text and never take for a
/// formula.
std::string text_cell(std::string text);

}  // namespace warpcamp
