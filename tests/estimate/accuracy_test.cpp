// Holds the estimate to the times in tools/estimate/recorded. It leaves estimates.csv in the
// current folder, for benchmarks/estimate/plot.py.
#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "common/machine.hpp"
#include "engine/build/installation.hpp"
#include "estimate/estimate.hpp"
#include "support/course.hpp"

namespace warpcamp::test {
namespace {

struct Point {
  Lab lab;
  Implementation file;
  double measured = 0;
  double estimated = 0;
};

std::vector<Point> recorded_points(const nlohmann::json& record, const std::string& set) {
  const Course course;
  std::vector<Point> points;
  for (const auto& [id, times] : record.at(set).items()) {
    const Lab lab = course.find(id);
    std::vector<Implementation> files =
        set == "ladders" ? lab.ladder() : std::vector<Implementation>{};
    for (const fs::path& file : entries_of(course_folder() / "tests/estimate" / set / id))
      files.push_back({file.stem(), file});
    for (const Implementation& file : files) {
      if (file.name != "vendor" && times.at("seconds").contains(file.name))
        points.push_back({lab, file, times.at("seconds").at(file.name)});
    }
  }
  return points;
}

void check_errors(const std::vector<Point>& points) {
  std::vector<double> errors;
  for (const Point& point : points) {
    if (point.estimated > 0) errors.push_back(std::abs(point.estimated / point.measured - 1));
  }
  std::ranges::sort(errors);
  REQUIRE(errors.size() >= 40);
  CHECK(10 * errors.size() >= 9 * points.size());
  CHECK(errors[errors.size() / 2] <= 0.15);
  const auto near = std::ranges::upper_bound(errors, 0.40) - errors.begin();
  CHECK(10 * near >= 9 * std::ssize(errors));
}

void check_order(const std::vector<Point>& points) {
  int pairs = 0;
  int right = 0;
  for (const Point& fast : points) {
    for (const Point& slow : points) {
      if (fast.lab.id != slow.lab.id || slow.measured < 1.25 * fast.measured ||
          fast.estimated == 0 || slow.estimated == 0)
        continue;
      ++pairs;
      right += fast.estimated < slow.estimated ? 1 : 0;
    }
  }
  REQUIRE(pairs >= 100);
  CHECK(100 * right >= 95 * pairs);
}

TEST_CASE("estimates are near the measured times, and in their order") {
  std::string table = "model,set,lab,name,measured,estimated\n";
  for (const std::string& name : shipped_models()) {
    const GpuModel model = read_model(name);
    const auto record = nlohmann::json::parse(
        read_file(course_folder() / "tools/estimate/recorded" / (name + ".json")));
    std::vector<Point> all;
    for (const std::string set : {"ladders", "seen", "unseen"}) {
      CAPTURE(name, set);
      std::vector<Point> points = recorded_points(record, set);
      run_jobs(points.size(), parallel_jobs(), [&](std::size_t i) {
        points[i].estimated =
            forecast({points[i].lab, 0, fs::absolute("workspace/.cache")}, points[i].file, model)
                .estimate.seconds;
      });
      for (const auto& [lab, file, measured, estimated] : points)
        table += fmt::format("{},{},{},{},{:.4g},{:.4g}\n", name, set, lab.id, file.name, measured,
                             estimated);
      check_errors(points);
      all.insert(all.end(), points.begin(), points.end());
    }
    CAPTURE(name);
    check_order(all);
  }
  write_file("estimates.csv", table);
}

}  // namespace
}  // namespace warpcamp::test
