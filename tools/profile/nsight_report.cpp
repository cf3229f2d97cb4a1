#include "profile/nsight_report.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "common/text.hpp"

namespace warpcamp {
namespace {

using NsightRow = std::vector<std::string>;

// Every field is in quotes. Any other line is one of the profiler's messages.
std::vector<NsightRow> nsight_rows(std::string_view csv) {
  constexpr std::string_view separator = R"(",")";
  std::vector<NsightRow> rows;
  for (const std::string& line : split_lines(csv)) {
    if (line.size() < 2 || !line.starts_with('"')) continue;
    NsightRow& row = rows.emplace_back();
    for (std::size_t start = 1; start < line.size();) {
      const std::size_t end = std::min(line.find(separator, start), line.size() - 1);
      row.push_back(line.substr(start, end - start));
      start = end + separator.size();
    }
  }
  return rows;
}

// Columns are matched from the right, as the source text on the left may hold separators.
Figures numbers_in(const NsightRow& header, const NsightRow& row) {
  Figures numbers;
  for (std::size_t i = 1; i <= std::min(header.size(), row.size()); ++i) {
    std::string text = row[row.size() - i];
    std::erase(text, ',');
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc{} && end == text.data() + text.size())
      numbers[header[header.size() - i]] = number;
  }
  return numbers;
}

std::string without_parameters(std::string name) {
  if (name.starts_with("void ")) name.erase(0, name.find(' ') + 1);
  int depth = 0;
  for (std::size_t i = name.size(); name.ends_with(')') && i-- > 0;) {
    depth += name[i] == ')' ? 1 : name[i] == '(' ? -1 : 0;
    if (depth == 0) return name.substr(0, i);
  }
  return name;
}

struct ProfiledInstruction {
  SourceLine in_source;
  SourceLine in_header;  // never one of the toolkit's
  int header_row = 0;    // tells apart the lines of all headers; 0 if it is in none
  Figures counts;
};

Figures instruction_counts(const NsightRow& header, const NsightRow& row, const std::string& code) {
  Figures counts = numbers_in(header, row);
  const bool is_shared = contains(code, " ATOMS");
  if (is_shared || contains(code, " ATOM") || contains(code, " RED.") || contains(code, " REDG")) {
    // A sector holds eight words, so any more atomics than that must meet on one.
    const double atomics = counts["Predicated-On Thread Instructions Executed"];
    if (!is_shared)
      counts[colliding_atomics_column] =
          std::max(atomics - 8 * counts["L2 Theoretical Sectors Global"], 0.0);
    std::erase_if(counts, [](const auto& column) {
      return column.first.starts_with("L1 ") || column.first.starts_with("L2 ");
    });
    counts[is_shared ? shared_atomics_column : global_atomics_column] = atomics;
  }
  return counts;
}

// Inlined code, such as atomicAdd's, is listed under its header, but not always under its call
// too. It then goes where the rest of that header's line went, or to that line if the toolkit does
// not own it, or else to the code just before it.
ProfiledLines sum_by_line(const std::map<unsigned long long, ProfiledInstruction>& by_address) {
  std::map<int, SourceLine> callers;
  ProfiledLines lines;
  SourceLine latest;
  for (const auto& [address, instruction] : by_address) {
    SourceLine& caller = callers[instruction.header_row];
    if (instruction.in_source.number > 0) {
      latest = caller = instruction.in_source;
    } else if (caller.number == 0 && instruction.in_header.number > 0) {
      latest = instruction.in_header;
    }
    for (const auto& [column, count] : instruction.counts)
      lines[caller.number > 0 ? caller : latest][column] += count;
  }
  return lines;
}

}  // namespace

std::vector<ProfiledKernel> read_kernels(std::string_view csv) {
  const auto rows = nsight_rows(csv);
  std::vector<ProfiledKernel> kernels;
  if (rows.empty()) return kernels;
  const std::size_t name_column =
      std::ranges::find(rows.front(), "Kernel Name") - rows.front().begin();
  for (const NsightRow& row : rows) {
    Figures metrics = numbers_in(rows.front(), row);
    if (name_column >= row.size() || !metrics.contains("gpu__time_duration.sum")) continue;
    const std::string name = without_parameters(row[name_column]);
    auto kernel = std::ranges::find(kernels, name, &ProfiledKernel::name);
    if (kernel == kernels.end()) kernel = kernels.insert(kernel, {name});

    const double nanoseconds = metrics["gpu__time_duration.sum"];
    ++kernel->launches;
    kernel->seconds += nanoseconds * 1e-9;
    if (nanoseconds > kernel->metrics["gpu__time_duration.sum"]) {
      kernel->longest_launch = static_cast<int>(metrics["ID"]);
      kernel->metrics = std::move(metrics);
    }
  }
  std::ranges::stable_sort(kernels, std::greater{}, &ProfiledKernel::seconds);
  return kernels;
}

ProfiledLines read_lines(std::string_view csv, const std::filesystem::path& source,
                         const RealFile& real_file) {
  // Each file has a header, and each of its lines a row that is followed by its instructions' rows.
  std::map<unsigned long long, ProfiledInstruction> by_address;
  NsightRow header;
  SourceLine line;
  bool in_toolkit = false;
  int line_rows = 0;
  for (const NsightRow& row : nsight_rows(csv)) {
    if (row.size() == 2 && (row[0] == "File Path" || row[0] == "File Name")) {
      line.file = real_file(row[1]);
      in_toolkit = line.file == row[1];
    } else if (row[0] == "Line No" || row[0] == "Address") {
      header = row;
    } else if (row.size() > 1 && row[0].starts_with("0x")) {  // machine code alone, with no lines
      by_address[std::strtoull(row[0].c_str(), nullptr, 16)].counts =
          instruction_counts(header, row, row[1]);
    } else if (!row[0].empty()) {
      line.number = static_cast<int>(std::strtol(row[0].c_str(), nullptr, 10));
      ++line_rows;
    } else if (row.size() > 3 && row[2].starts_with("0x")) {
      auto& instruction = by_address[std::strtoull(row[2].c_str(), nullptr, 16)];
      if (instruction.counts.empty()) instruction.counts = instruction_counts(header, row, row[3]);
      const bool in_source = line.file == source;
      SourceLine& place = in_source ? instruction.in_source : instruction.in_header;
      if (place.number == 0 && !in_toolkit) place = line;
      if (!in_source) instruction.header_row = line_rows;
    }
  }
  return sum_by_line(by_address);
}

}  // namespace warpcamp
