#include "instructor/grading/grades.hpp"

#include "engine/course/manifest.hpp"

namespace warpcamp {

NLOHMANN_JSON_SERIALIZE_ENUM(Origin, {{Origin::plain, "plain"},
                                      {Origin::canvas, "canvas"},
                                      {Origin::moodle, "moodle"},
                                      {Origin::clone, "clone"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, points, seconds, late, is_missing, file, copy, notes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Grade, student, id, verdict, findings, goals_missed,
                                                late, file, feedback, notes, excused, name, origin,
                                                listed_as, listed_name, parts, entered)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Grades, lab, seed, device, max_score, students)

Grades load_grades(const fs::path& folder) {
  return read_manifest(folder / grades_file_name, [&](const nlohmann::json& object) {
    Grades grades = object;
    grades.copies = object.value("copies", grades.copies);
    for (std::size_t i = 0; Grade& grade : grades.students) {
      const auto& row = object["students"][i++];
      grade.student = row.at("student");
      grade.verdict = row.at("verdict");
      if (!row.at("score").is_null()) grade.score = row["score"].get<double>();
      if (!row.contains("parts")) complete_from_state(grade, grades.lab, folder);
    }
    return grades;
  });
}

void save_grades(const fs::path& folder, const Grades& grades) {
  nlohmann::json object = grades;
  object["format"] = 1;
  object["copies"] = grades.copies;
  for (std::size_t i = 0; const Grade& grade : grades.students) {
    object["students"][i++]["score"] = grade.score ? nlohmann::json(*grade.score) : nullptr;
  }
  write_file(folder / grades_file_name,
             object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace warpcamp
