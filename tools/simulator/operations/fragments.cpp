#include "operations/fragments.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "operations/forms.hpp"

namespace warpcamp::sim {
namespace {

int number_after(char letter, std::string_view text) {
  int number = 0;
  std::from_chars(text.data() + text.rfind(letter) + 1, text.data() + text.size(), number);
  return number;
}

// A matrix is cut into tiles of 8 rows. Four neighbouring lanes share a row of a tile, and each
// holds `run` consecutive elements of it. Tiles go down a band of rows, then right, then on to
// the next band.
MatrixPosition place(int lane, int element, int run, int band_rows, int columns) {
  const int tile = element / run;
  const int down = band_rows / 8;
  const int across = columns / (4 * run);
  return {tile / (down * across) * band_rows + tile % down * 8 + lane / 4,
          (tile / down % across * 4 + lane % 4) * run + element % run};
}

bool is_one_of(std::string_view word, std::string_view choices) {
  const auto words = split(choices, '|');
  return std::ranges::find(words, word) != words.end();
}

bool is_wmma_fragment(std::string_view shape, MatrixRole role, std::string_view type) {
  const bool input = role != MatrixRole::accumulator;
  if (shape == "m8n8k4") return type == "f64";
  if (shape == "m16n16k8") return type == (input ? "tf32" : "f32");
  return is_one_of(shape, "m16n16k16|m32n8k16|m8n32k16") &&
         is_one_of(type, input ? "f16|bf16|s8|u8" : "f16|f32|s32");
}

}  // namespace

MatrixShape parse_shape(std::string_view suffix) {
  return {number_after('m', suffix), number_after('n', suffix), number_after('k', suffix)};
}

int element_bits_of(std::string_view type) {
  return type == "s4" || type == "u4" ? 4 : bits_of(find_operand_type(type).value());
}

FragmentLayout make_layout(MatrixShape shape, MatrixRole role, std::string_view type, bool wmma) {
  FragmentLayout layout;
  layout.rows = role == MatrixRole::b ? shape.k : shape.m;
  layout.columns = role == MatrixRole::a ? shape.k : shape.n;
  layout.element_bits = element_bits_of(type);
  layout.elements_per_register = std::max(1, 32 / layout.element_bits);
  const bool input = role != MatrixRole::accumulator;
  const int distinct = layout.rows * layout.columns / 32;
  layout.registers = wmma && input && type == "f16" ? 8 : distinct / layout.elements_per_register;

  // The hardware computes a wide, flat product as its transpose.
  const bool flat = shape.n == 32;
  const bool transposed = input ? role == MatrixRole::b : flat;
  const int rows = transposed ? layout.columns : layout.rows;
  const int columns = transposed ? layout.rows : layout.columns;
  const int band_rows = role == MatrixRole::b && !flat ? 8 : std::min(rows, 16);
  const int run = input ? layout.elements_per_register : 2;
  for (int lane = 0; lane < 32; ++lane) {
    for (int element = 0; element < layout.registers * layout.elements_per_register; ++element) {
      MatrixPosition position = place(lane, element % distinct, run, band_rows, columns);
      if (transposed) std::swap(position.row, position.column);
      layout.positions.push_back(position);
    }
  }
  return layout;
}

std::optional<FragmentLayout> find_fragment_layout(std::string_view opcode) {
  const bool load = opcode.starts_with("wmma.load.");
  if (!load && !opcode.starts_with("wmma.store.")) return std::nullopt;
  std::string_view matrix, order, shape, type;
  for (const std::string_view word : split(opcode.substr(opcode.find('.', 5) + 1), '.')) {
    if (is_one_of(word, load ? "a|b|c" : "d")) {
      matrix = word;
    } else if (is_one_of(word, "row|col")) {
      order = word;
    } else if (word.starts_with('m')) {
      shape = word;
    } else if (find_operand_type(word)) {
      type = word;
    } else if (!is_one_of(word, "sync|aligned|global|shared|shared::cta")) {
      return std::nullopt;
    }
  }
  const MatrixRole role = matrix == "a"   ? MatrixRole::a
                          : matrix == "b" ? MatrixRole::b
                                          : MatrixRole::accumulator;
  if (matrix.empty() || order.empty() || !is_wmma_fragment(shape, role, type)) return std::nullopt;
  FragmentLayout layout = make_layout(parse_shape(shape), role, type, true);
  layout.column_major = order == "col";
  return layout;
}

}  // namespace warpcamp::sim
