#include "instructor/bench/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "common/text.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {
namespace {

const BenchResult* result_of_lab(const std::vector<BenchResult>& results, const std::string& lab) {
  const auto found = std::ranges::find(results, lab, &BenchResult::lab);
  return found == results.end() ? nullptr : &*found;
}

const BenchRow* timed_twin(const BenchResult& result, const BenchRow& row) {
  const auto found = std::ranges::find_if(result.rows, [&](const BenchRow& other) {
    // A rung's number changes when another is put below it.
    return other.is_timed() && without_number(other.name) == without_number(row.name) &&
           other.workload == row.workload;
  });
  return found == result.rows.end() ? nullptr : &*found;
}

std::vector<std::string> timed_only_in(const std::vector<BenchResult>& these,
                                       const std::vector<BenchResult>& others) {
  std::vector<std::string> names;
  for (const BenchResult& result : these) {
    const BenchResult* other = result_of_lab(others, result.lab);
    if (other == nullptr) {
      names.push_back("all of " + result.lab);
      continue;
    }
    for (const BenchRow& row : result.rows) {
      if (!row.is_timed() || timed_twin(*other, row) != nullptr) continue;
      names.push_back(fmt::format("{}/{} at {}", result.lab, row.name, row.workload));
    }
  }
  return names;
}

void note_differences(const BenchResult& old, const BenchResult& fresh,
                      std::vector<std::string>& notes) {
  for (const auto& [what, member] :
       {std::pair("GPU", &BenchResult::gpu), std::pair("CUDA toolkit", &BenchResult::cuda_toolkit),
        std::pair("driver's CUDA version", &BenchResult::cuda_driver)}) {
    const auto note =
        fmt::format("The {} differs: {} then, {} now.", what, old.*member, fresh.*member);
    if (old.*member != fresh.*member && std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
}

const char* change_word(const TimeChange& change) {
  if (change.is_slower()) return "slower";
  return change.is_faster() ? "faster" : "same";
}

std::string changes_table(const std::vector<TimeChange>& changes, const Layout& page) {
  constexpr auto layout = "  {:<24}{:>11}{:>11}{:>9}{:>8}{}\n";
  std::string text;
  std::string last_heading;
  for (const TimeChange& change : changes) {
    const auto heading =
        page.styled(printable(change.lab), Style::bold) + "   " + printable(change.workload);
    if (std::exchange(last_heading, heading) != heading) {
      text += fmt::format("\n{}\n", heading) +
              fmt::format(layout, "", "old", "new", "change", "noise", "");
    }
    std::string mark;
    if (change.is_slower()) mark = page.styled("   SLOWER", Style::red);
    if (change.is_faster()) mark = page.styled("   faster", Style::green);
    text += fmt::format(layout, printable(change.name), duration_text(change.old_seconds),
                        duration_text(change.new_seconds),
                        fmt::format("{:+.1f}%", 100 * change.change()),
                        fmt::format("{:.1f}%", 100 * change.noise), mark);
  }
  return text;
}

}  // namespace

Status BenchComparison::status() const {
  if (changes.empty()) return Status::unchecked;
  return std::ranges::any_of(changes, &TimeChange::is_slower) ? Status::failed : Status::passed;
}

std::vector<BenchResult> read_side(const fs::path& place, const std::vector<std::string>& labs) {
  auto results = read_bench_results(place);
  if (results.empty()) {
    throw misuse("There are no results of `warpcamp bench` in {}.", display_path(place));
  }
  std::erase_if(results, [&](const BenchResult& result) {
    return !labs.empty() && std::ranges::count(labs, result.lab) == 0;
  });
  for (const BenchResult& result : results) {
    const BenchResult* first = result_of_lab(results, result.lab);
    if (first == &result) continue;
    throw misuse("Both {} and {} hold results of {}. Move one away.", display_path(first->file),
                 display_path(result.file), result.lab);
  }
  return results;
}

void require_same_gpu(const std::vector<BenchResult>& old, const std::string& gpu) {
  for (const BenchResult& result : old) {
    if (result.gpu == gpu) continue;
    throw misuse(
        "{} is from the {}, and the new times from the {}. A difference would say nothing "
        "about the code. To compare the two GPUs, add --across-gpus.",
        display_path(result.file), result.gpu, gpu);
  }
}

fs::path folder_sparing(const std::vector<BenchResult>& old, const fs::path& out) {
  const bool holds_old = std::ranges::any_of(old, [&](const BenchResult& result) {
    return fs::exists(out) && fs::equivalent(fs::canonical(result.file).parent_path(), out);
  });
  return holds_old ? folder_sparing(old, out / "new") : out;
}

BenchComparison compare_results(const std::vector<BenchResult>& old,
                                const std::vector<BenchResult>& fresh) {
  BenchComparison comparison{.only_old = timed_only_in(old, fresh),
                             .only_new = timed_only_in(fresh, old)};
  for (const BenchResult& now : fresh) {
    const BenchResult* then = result_of_lab(old, now.lab);
    if (then == nullptr) continue;
    note_differences(*then, now, comparison.notes);
    for (const BenchRow& row : now.rows) {
      const BenchRow* twin = timed_twin(*then, row);
      if (!row.is_timed() || twin == nullptr) continue;
      const double spreads = twin->figures.at(Metric::spread) + row.figures.at(Metric::spread);
      comparison.changes.push_back({now.lab, row.workload, row.name, twin->seconds(), row.seconds(),
                                    std::max(least_noise, spreads)});
    }
  }
  return comparison;
}

std::string comparison_text(const BenchComparison& comparison, const Layout& page) {
  std::string text = changes_table(comparison.changes, page) + '\n';
  for (const std::string& note : comparison.notes) text += page.wrapped(printable(note), 0);
  for (const auto& [side, names] :
       {std::pair("old", &comparison.only_old), std::pair("new", &comparison.only_new)}) {
    if (names->empty()) continue;
    text += fmt::format("Timed only in the {} results:\n{}", side,
                        page.wrapped(printable(join(*names, "\n")), 2));
  }
  const auto compared = counted(std::ssize(comparison.changes), "time");
  const auto slower = std::ranges::count_if(comparison.changes, &TimeChange::is_slower);
  if (comparison.changes.empty()) {
    return text + page.styled("UNCHECKED", Style::yellow) +
           "   the two sides have nothing in common\n";
  }
  return text + fmt::format("{}   {} of {} slower by more than the noise\n",
                            slower > 0 ? page.styled("FAIL", Style::red)
                                       : page.styled("PASS", Style::green),
                            slower, compared);
}

nlohmann::json comparison_json(const BenchComparison& comparison) {
  nlohmann::json rows = nlohmann::json::array();
  for (const TimeChange& change : comparison.changes) {
    rows.push_back({{"lab", change.lab},
                    {"workload", change.workload},
                    {"name", change.name},
                    {"old_seconds", change.old_seconds},
                    {"new_seconds", change.new_seconds},
                    {"noise", change.noise},
                    {"verdict", change_word(change)}});
  }
  return {{"rows", rows},
          {"only_old", comparison.only_old},
          {"only_new", comparison.only_new},
          {"notes", comparison.notes}};
}

}  // namespace warpcamp
