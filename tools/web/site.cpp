#include "web/site.hpp"

#include "engine/build/installation.hpp"

namespace warpcamp::web {

Site::Site(const Settings& given)
    : settings(given),
      workspace(given.workspace),
      course(given.course.empty() ? Course() : Course(given.course, workspace.cache())) {}

Control Site::control(std::stop_token stop) {
  const auto note = [this](const ProgressEvent& event) {
    using enum ProgressEvent::Type;
    const std::scoped_lock lock(mutex_);
    const auto found =
        std::ranges::find(activities_, event.text, [](const auto& each) { return each.first; });
    if (event.type == started) activities_.emplace_back(event.text, "");
    if (event.type == advanced && found != activities_.end()) found->second = event.detail;
    if (event.type == finished && found != activities_.end()) activities_.erase(found);
    if (event.type == forewarning && !activities_.empty())
      activities_.back().second = "· " + event.text;
    if (event.type == notice) notices_.push_back(event.text);
  };
  return {note, std::move(stop), settings.memory_mb};
}

Student Site::student_for(const std::string& task, const Lab& lab) {
  const std::scoped_lock lock(mutex_);
  std::stop_source& source = tasks_[task + ' ' + lab.id];
  std::exchange(source, {}).request_stop();
  return {course, workspace, control(source.get_token())};
}

bool Site::may_show(const fs::path& file) const {
  const fs::path real = fs::weakly_canonical(fs::absolute(file));
  return std::ranges::any_of(
      std::array{workspace.folder(), course_folder(), course.further()},
      [&](const fs::path& folder) {
        return !folder.empty() && is_within(real, fs::weakly_canonical(folder / "x").parent_path());
      });
}

json Site::take_news() {
  const std::scoped_lock lock(mutex_);
  return {{"activity",
           activities_.empty() ? "" : activities_.back().first + ' ' + activities_.back().second},
          {"notices", std::exchange(notices_, {})}};
}

void Site::remember(const Report& report, const std::string& contents) {
  const std::scoped_lock lock(mutex_);
  reports_[report.lab.id] = {report, contents};
}

std::optional<Report> Site::report_of(const Lab& lab, const std::string& contents) {
  const std::scoped_lock lock(mutex_);
  const auto found = reports_.find(lab.id);
  if (found == reports_.end() || found->second.second != contents) return {};
  return found->second.first;
}

int Site::add_session(debug::Recording recording) {
  constexpr std::size_t most = 4;
  const std::scoped_lock lock(mutex_);
  const int number = sessions_.empty() ? 1 : sessions_.rbegin()->first + 1;
  if (sessions_.size() == most) sessions_.erase(sessions_.begin());
  sessions_[number] = std::make_shared<Session>(std::move(recording));
  return number;
}

std::shared_ptr<Session> Site::session(int number) {
  const std::scoped_lock lock(mutex_);
  if (!sessions_.contains(number))
    throw misuse("This recording has made way for newer ones. Record again.");
  return sessions_[number];
}

}  // namespace warpcamp::web
