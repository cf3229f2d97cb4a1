#include "instructor/grading/out_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>

#include "engine/build/compiler.hpp"
#include "engine/course/lab.hpp"
#include "engine/course/manifest.hpp"
#include "engine/text/digest.hpp"

namespace warpcamp {

OutFolder::OutFolder(const fs::path& folder) : path_(fs::weakly_canonical(fs::absolute(folder))) {
  const fs::path lock = state() / "grade.lock";
  for (const char* name :
       {"state", "feedback", "grades.csv", "grades.json", "gradebook.csv", "summary.txt"}) {
    if (fs::exists(lock) || !fs::exists(path_ / name) || fs::is_empty(path_ / name)) continue;
    throw misuse(
        "{} was not made by grading, which would overwrite it. Give --out a "
        "new folder.",
        display_path(path_ / name));
  }
  std::error_code error;
  fs::create_directories(state(), error);
  if (error) {
    throw misuse("Cannot write to {}: {}.", display_path(path_), error.message());
  }
  lock_ = Descriptor(check_system(open(lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666),
                                  "Cannot lock the output folder"));
  // Some clusters' file systems have no locks at all, which is no reason to stop.
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw misuse("Another grade is writing to " + display_path(path_) + '.');
  }
}

std::optional<Terms> OutFolder::terms() const {
  const fs::path file = state() / "terms.json";
  if (!fs::exists(file)) return {};
  return read_manifest(file, [](const nlohmann::json& object) {
    return Terms{object.at("lab"), object.at("seed"), object.at("on_gpu"),
                 object.value("column", "")};
  });
}

void OutFolder::record(const Terms& terms) const {
  const nlohmann::json object = {{"format", 1},
                                 {"lab", terms.lab},
                                 {"seed", terms.seed},
                                 {"on_gpu", terms.on_gpu},
                                 {"column", terms.column}};
  write_file(state() / "terms.json", object.dump(2));
}

Policy OutFolder::policy(const std::vector<Lab>& labs, const fs::path& given) const {
  const fs::path file = path_ / "rubric.json";
  take(given, file);
  if (!fs::exists(file)) write_file(file, rubrics_text(default_policy(labs).rubrics, labs));
  return load_policy(file, labs);
}

void OutFolder::take(const fs::path& given, const fs::path& kept) const {
  if (given.empty()) return;
  const std::string text = read_file(given);
  if (fs::exists(kept) && read_file(kept) != text)
    write_file(backup_path(state(), kept), read_file(kept));
  write_file(kept, text);
}

Grades OutFolder::grades() const {
  return fs::exists(path_ / grades_file_name) ? load_grades(path_) : Grades{};
}

std::string contents_digest(const std::map<std::string, fs::path>& files) {
  std::string digests;
  for (const auto& [name, file] : files) digests += name + digest_of(read_file(file));
  return digest_of(digests);
}

Staged stage_answer(const Answer& answer, const std::string& slug, const Lab& lab,
                    const Batch& batch) {
  std::map<std::string, fs::path> files = answer.headers;
  files[lab.file_stem() + answer.extension] = answer.source;
  const std::string digest = digest_of(read_source(answer.source));

  const std::string contents = contents_digest(files);
  std::string inputs = fmt::format("{} {} {} {}", batch.limits.memory_mb, batch.limits.patience,
                                   batch.isolated, contents);
  for (const fs::path& file : entries_of(lab.folder)) {
    const bool decides_verdicts = file.extension() == ".hpp" || file.extension() == ".json";
    if (decides_verdicts) inputs += digest_of(read_file(file));
  }
  const std::string key = slug + '-' + digest_of(inputs);
  for (const auto& [name, file] : files) {
    const fs::path copy = batch.files_of(key) / name;
    if (!fs::exists(copy)) write_file(copy, read_file(file));
  }
  return {key, digest, contents};
}

}  // namespace warpcamp
