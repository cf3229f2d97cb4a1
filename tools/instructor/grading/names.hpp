// People's names as they turn up in file names and spreadsheets.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpcamp {

/// The words of `text` in lower case, with accents taken off Latin letters, whether it is UTF-8
/// (composed or not) or Latin-1. "Müller, José" gives muller and jose.
std::vector<std::string> plain_words(std::string_view text);

/// The same for any order of the same plain words.
std::string name_key(std::string_view text);

/// "Doe, Jane" is the same as "jane doe" and as "doejane".
bool are_same_name(std::string_view a, std::string_view b);

/// Valid UTF-8 on one line, with no control characters and at most about `most_bytes` long.
std::string one_line(std::string_view text, std::size_t most_bytes = 300);

bool is_number(std::string_view text);

/// The later of a point and a comma is the decimal mark: 1,000.50 and 1.000,50 are the same.
std::optional<double> number_in(std::string text);

/// A spreadsheet may have made 1001.0 of 1001.
std::string without_zero_decimals(const std::string& id);

}  // namespace warpcamp
