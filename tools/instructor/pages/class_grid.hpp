// A class as students by labs, whether that is known from grades or from workspaces.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "instructor/pages/html.hpp"

namespace warpcamp {

enum class Standing { absent, started, fail, unchecked, pass };

struct GridCell {
  Standing standing = Standing::absent;
  std::string figure;              ///< shown beside the mark
  std::string detail;              ///< shown on pointing at it
  std::set<std::string> findings;  ///< their kinds
  Html links;
};

struct GridRow {
  std::string student;
  std::map<std::string, GridCell> cells;  ///< by column
  std::string total;
};

struct ClassGrid {
  std::vector<std::string> columns;
  std::vector<GridRow> rows;
  std::string total_heading;
};

/// The mark of a standing followed by its meaning, for a key.
Html key_entry(Standing standing, const std::string& meaning);

Html grid_table(const ClassGrid& grid);

/// A card for each column: the kinds of finding that the most students had.
Html findings_cards(const ClassGrid& grid);

}  // namespace warpcamp
