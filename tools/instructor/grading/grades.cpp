#include "instructor/grading/grades.hpp"

#include "engine/course/manifest.hpp"

namespace warpcamp {

Grades load_grades(const fs::path& folder) {
  return read_manifest(folder / grades_file_name, [](const nlohmann::json& object) {
    Grades grades{object.at("lab"), object.at("seed"), object.at("device"), object.at("max_score")};
    for (const auto& row : object.at("students")) {
      const std::vector<std::string> none;
      grades.students.push_back({.student = row.at("student"),
                                 .id = row.value("id", ""),
                                 .verdict = row.at("verdict"),
                                 .score = row.at("score").is_null() ? std::optional<double>()
                                                                    : row["score"].get<double>(),
                                 .findings = row.value("findings", none),
                                 .goals_missed = row.value("goals_missed", none),
                                 .late = row.value("late", false),
                                 .file = row.value("file", ""),
                                 .feedback = row.value("feedback", ""),
                                 .notes = row.value("notes", none)});
    }
    return grades;
  });
}

void save_grades(const fs::path& folder, const Grades& grades) {
  using Json = nlohmann::json;
  Json rows = Json::array();
  for (const Grade& grade : grades.students) {
    rows.push_back({{"student", grade.student},
                    {"id", grade.id},
                    {"verdict", grade.verdict},
                    {"score", grade.score ? Json(*grade.score) : Json()},
                    {"findings", grade.findings},
                    {"goals_missed", grade.goals_missed},
                    {"late", grade.late},
                    {"file", grade.file},
                    {"feedback", grade.feedback},
                    {"notes", grade.notes}});
  }
  const Json object = {{"format", 1},
                       {"lab", grades.lab},
                       {"seed", grades.seed},
                       {"device", grades.device},
                       {"max_score", grades.max_score},
                       {"students", rows}};
  write_file(folder / grades_file_name,
             object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace warpcamp
