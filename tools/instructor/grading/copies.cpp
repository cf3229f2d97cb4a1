#include "instructor/grading/copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "common/machine.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {
namespace {

// Its operation, registers and numbers. Any other word is a name that the student has chosen.
std::string without_names(std::string instruction) {
  std::ranges::replace_if(
      instruction, [](char each) { return contains(",;[]{}()+", {&each, 1}); }, ' ');
  std::istringstream words(instruction);
  std::string kept;
  words >> kept;
  for (std::string word; words >> word;) {
    if (contains("%-0123456789", word.substr(0, 1))) kept += ' ' + word;
  }
  return kept;
}

}  // namespace

Fingerprint fingerprint_of_ptx(const std::string& ptx) {
  Fingerprint fingerprint;
  std::vector<std::string> functions(1);
  for (const std::string& line : split_lines(ptx)) {
    if (line == "}") functions.emplace_back();
    if (!line.starts_with('\t') || !line.ends_with(';') ||
        (line[1] != '@' && std::islower(line[1]) == 0))
      continue;
    functions.back() += without_names(line) + '\n';
    ++fingerprint.instructions;
  }
  std::erase(functions, "");
  std::ranges::sort(functions);  // Their order in the file is as easily changed as their names.
  if (!functions.empty()) fingerprint.digest = digest_of(join(functions, "\n"));
  return fingerprint;
}

Fingerprint fingerprint_of(const Lab& lab, const Implementation& file, const fs::path& cache,
                           const Sandbox* sandbox) {
  if (!has_simulator()) return {};
  fs::path ptx = compile_module(lab, file, simulator_debug_target, cache, {}, sandbox).binary;
  if (ptx.empty() || !fs::exists(ptx.replace_extension("ptx"))) return {};
  return fingerprint_of_ptx(read_file(ptx));
}

Fingerprints public_fingerprints(const Lab& lab, const fs::path& cache) {
  if (lab.extension != ".cu") return {};
  std::vector<Implementation> files = lab.rungs();
  std::erase_if(files, [&](const Implementation& rung) {
    return lab.step && rung.source != lab.solution().source;
  });
  if (fs::exists(lab.starter().source)) files.push_back({"starter", lab.starter().source});
  if (!lab.step && fs::exists(lab.solution().source)) files.push_back(lab.solution());
  std::vector<Fingerprint> made(files.size());
  run_jobs(files.size(), parallel_jobs(),
           [&](std::size_t i) { made[i] = fingerprint_of(lab, files[i], cache); });
  Fingerprints all;
  for (std::size_t i = 0; i < files.size(); ++i) all[files[i].name] = made[i];
  return all;
}

std::vector<std::string> likely_copies(const Fingerprints& students,
                                       const Fingerprints& published) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const auto& [student, fingerprint] : students) groups[fingerprint.digest].push_back(student);
  groups.erase("");
  if (published.contains("starter")) groups.erase(published.at("starter").digest);

  std::multimap<double, std::string, std::greater<>> by_weight;
  for (const auto& [digest, names] : groups) {
    const auto source =
        std::ranges::find(published, digest, [](const auto& each) { return each.second.digest; });
    const bool is_public = source != published.end();
    const std::size_t instructions = students.at(names.front()).instructions;
    // Honest answers coincide, but seldom if they are long, and then many students have them.
    constexpr std::size_t long_code = 300;
    const bool is_rare = names.size() <= std::max<std::size_t>(3, students.size() / 20);
    if (names.size() + (is_public ? 1 : 0) < 2 || (!is_rare && instructions < long_code)) continue;
    by_weight.emplace(
        static_cast<double>(instructions) * std::log2((students.size() + 1.0) / names.size()),
        fmt::format("{}: the same {} instructions{}, which {} of {} have.", join(names, "; "),
                    instructions, is_public ? " as the public " + source->first : "", names.size(),
                    counted(std::ssize(students), "student")));
  }
  std::vector<std::string> sentences;
  for (const auto& [weight, sentence] : by_weight) sentences.push_back(sentence);
  return sentences;
}

}  // namespace warpcamp
