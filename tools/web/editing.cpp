// The student's file. The page says which version it has edited, so no save can undo another.
#include "common/text.hpp"
#include "engine/text/digest.hpp"
#include "web/site.hpp"

namespace warpcamp::web {
namespace {

json file_json(const Site& site, const Lab& lab) {
  const fs::path file = own_file(site, lab);
  read_source(file);  // It refuses what is not text.
  const std::string saved = read_file(file);
  return {{"name", lab.file_name()},
          {"path", file},
          {"text", plain_text(saved)},
          {"isUtf8", is_utf8(saved)},
          {"version", digest_of(saved)}};
}

}  // namespace

fs::path own_file(const Site& site, const Lab& lab) {
  fs::path file = site.workspace.file_for(lab);
  if (is_within(fs::weakly_canonical(file),
                fs::weakly_canonical(file.parent_path() / "x").parent_path()))
    return file;
  throw misuse(
      "{} is a link that leads out of the workspace, and the page shows nothing there. Use the "
      "terminal for it, or serve that folder with --workspace.",
      lab.file_name());
}

json poll(Site& site, const json& request) {
  json news = site.take_news();
  if (!request.contains("lab")) return news;
  // An editor that saves by renaming takes the file away for a moment.
  const fs::path file = own_file(site, site.lab_of(request));
  if (fs::is_regular_file(file)) news["version"] = digest_of(read_file(file));
  return news;
}

json load_file(Site& site, const json& request) {
  const Lab lab = site.lab_of(request);
  const std::optional<std::string> origin = site.student().open(lab);
  json file = file_json(site, lab);
  if (origin && lab.step) file["origin"] = *origin;
  return file;
}

json save_file(Site& site, const json& request) {
  const Lab lab = site.lab_of(request);
  const fs::path file = own_file(site, lab);
  std::string text = request.at("text");
  const std::string saved = fs::exists(file) ? read_file(file) : "";
  if (contains(saved, "\r\n")) replace_all(text, "\n", "\r\n");
  if (text.size() > most_source_bytes)
    throw misuse("The file would be over 1 MB, the limit for a source file.");
  if (text.find('\0') != text.npos)
    throw misuse("The text has a zero byte in it, which no source file may.");

  const bool is_based_on_it =
      !fs::exists(file) || request.at("version") == digest_of(saved) || text == saved;
  if (!is_based_on_it && !request.value("overwrites", false))
    return {{"conflict", file_json(site, lab)}};
  json answer = {{"version", digest_of(text)}};
  // The editor has a mark in place of each byte that is not UTF-8.
  if (!is_based_on_it || !is_utf8(saved)) answer["backup"] = site.workspace.back_up(lab, saved);
  if (text != saved && !site.workspace.save(lab, text, saved))
    return {{"conflict", file_json(site, lab)}};
  return answer;
}

json back_up_text(Site& site, const json& request) {
  return {{"backup", site.workspace.back_up(site.lab_of(request), request.at("text"))}};
}

json reset_file(Site& site, const json& request) {
  const Lab lab = site.lab_of(request);
  own_file(site, lab);
  Student student = site.student();
  const std::optional<fs::path> backup = student.reset(lab, student.start_of(lab));
  json file = file_json(site, lab);
  if (backup) file["backup"] = *backup;
  return file;
}

}  // namespace warpcamp::web
