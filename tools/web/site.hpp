// What the server keeps between requests. None of it is the student's: that is all in the
// workspace.
#pragma once

#include <memory>
#include <mutex>

#include "debug/debugger.hpp"
#include "student/student.hpp"
#include "web/settings.hpp"

namespace warpcamp::web {

using nlohmann::json;

/// A tab's debugger.
struct Session {
  explicit Session(debug::Recording recording) : debugger(std::move(recording)) {}

  debug::Debugger debugger;
  std::mutex mutex;
};

/// Requests come on several threads.
class Site {
 public:
  explicit Site(const Settings& given);

  const Settings settings;
  const Workspace workspace;
  const Course course;

  Lab lab_of(const json& request) const { return course.find(request.at("lab")); }
  Student student() { return {course, workspace, control()}; }

  /// Whose work is stopped when the same is asked for again, as at the next save.
  Student student_for(const std::string& task, const Lab& lab);

  /// Whether a file lies in the workspace or the course, wherever links lead.
  bool may_show(const fs::path& file) const;

  /// What is being waited for, and the notices that no page has been given yet.
  json take_news();

  /// A check of the file as it was with these contents.
  void remember(const Report& report, const std::string& contents);
  std::optional<Report> report_of(const Lab& lab, const std::string& contents);

  /// Only the latest few are kept. session() throws a Refusal for any other.
  int add_session(debug::Recording recording);
  std::shared_ptr<Session> session(int number);

 private:
  Control control(std::stop_token stop = {});

  std::mutex mutex_;
  std::map<std::string, std::stop_source> tasks_;
  std::vector<std::pair<std::string, std::string>> activities_;  // With how far each has got.
  std::vector<std::string> notices_;
  std::map<std::string, std::pair<Report, std::string>> reports_;
  std::map<int, std::shared_ptr<Session>> sessions_;
};

// What the page can ask for. Each takes JSON and gives JSON, or throws a Refusal.
json show_course(Site& site, const json& request);
json open_lab(Site& site, const json& request);
json take_hint(Site& site, const json& request);
json show_solution(Site& site, const json& request);
json show_linked_file(Site& site, const json& request);

json poll(Site& site, const json& request);
json load_file(Site& site, const json& request);
json save_file(Site& site, const json& request);
json back_up_text(Site& site, const json& request);
json reset_file(Site& site, const json& request);

json check(Site& site, const json& request);
json show_speed(Site& site, const json& request);

json start_debugger(Site& site, const json& request);
json ask_debugger(Site& site, const json& request);

/// The student's file for the lab. Throws a Refusal if it is a link that leads out of the
/// workspace.
fs::path own_file(const Site& site, const Lab& lab);

/// The names of the lab's files in the workspace's pictures, with when each was made.
json pictures_of(const Site& site, const Lab& lab);

}  // namespace warpcamp::web
