#include "engine/course/progress_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace warpcamp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(LabRecord, verdict, passed, attempts, hints,
                                                saw_solution, goals_met, findings, checked_at)

namespace {

using nlohmann::json;

constexpr int progress_format = 1;

struct StoredProgress {
  json document = {{"format", progress_format}, {"labs", json::object()}};
  StudentRecord record;
};

// Copying and writing a document recurse, so one that is deep enough would overflow the stack.
bool refuse_deep_nesting(int depth, json::parse_event_t /*event*/, json& /*parsed*/) {
  if (depth > 32) throw std::invalid_argument("it is nested too deeply");
  return true;
}

StudentRecord record_in(const json& document) {
  StudentRecord record{.current = document.value("current", ""), .labs = document.at("labs")};
  for (const auto& [id, lab] : record.labs) {
    if (lab.attempts < 0 || lab.hints < 0) throw std::invalid_argument("a count is negative");
  }
  return record;
}

StoredProgress load_progress(const fs::path& path) {
  if (!fs::exists(path)) return {};
  const auto damaged = [&](std::string_view reason) {
    return DamagedProgress(fmt::format("{} is damaged: {}.", display_path(path), reason));
  };
  try {
    const json document = json::parse(read_text(path), refuse_deep_nesting);
    if (document.at("format").get<double>() > progress_format) {
      throw misuse(
          "{} was written by a newer Warpcamp, and has been left as it is. "
          "Update the course, or choose another --workspace.",
          display_path(path));
    }
    return {document, record_in(document)};
  } catch (const json::parse_error& error) {
    throw damaged(fmt::format("it stops being JSON at byte {}", error.byte));
  } catch (const json::exception&) {
    throw damaged("a field is missing or of the wrong type");
  } catch (const std::invalid_argument& error) {
    throw damaged(error.what());
  }
}

StoredProgress load_or_set_aside(const fs::path& workspace, const Control& control) {
  const fs::path path = progress_path(workspace);
  try {
    return load_progress(path);
  } catch (const DamagedProgress& damage) {
    const fs::path kept = backup_path(workspace, path);
    fs::create_directories(kept.parent_path());
    fs::rename(path, kept);
    control.notify(
        fmt::format("{}\nIt is now {}. Your code is untouched: check a lab again to tick it off.",
                    damage.what(), display_path(kept)));
    return {};
  }
}

// Only the holder of the lock writes, so any draft is that of a writer which was killed.
void remove_abandoned_drafts(const fs::path& workspace) {
  for (const fs::path& path : entries_of(workspace)) {
    if (path.extension() == ".tmp" && path.stem().stem() == progress_path({})) fs::remove(path);
  }
}

}  // namespace

LabRecord StudentRecord::of(const std::string& lab) const {
  const auto found = labs.find(lab);
  return found == labs.end() ? LabRecord{} : found->second;
}

fs::path progress_path(const fs::path& workspace) { return workspace / "progress.json"; }

StudentRecord read_progress(const fs::path& workspace) {
  return load_progress(progress_path(workspace)).record;
}

StudentRecord update_progress(const fs::path& workspace,
                              const std::function<void(StudentRecord&)>& change,
                              const Control& control) {
  const Descriptor lock = lock_file(workspace / ".cache" / "progress.lock");
  remove_abandoned_drafts(workspace);
  auto [document, before] = load_or_set_aside(workspace, control);
  StudentRecord record = before;
  change(record);
  if (record.current == before.current && record.labs == before.labs) return record;

  document["current"] = record.current;
  for (const auto& [id, lab] : record.labs) {
    if (lab != before.of(id)) document["labs"][id].update(lab);
  }
  write_file(progress_path(workspace),
             document.dump(2, ' ', false, json::error_handler_t::replace) + '\n');
  return record;
}

}  // namespace warpcamp
