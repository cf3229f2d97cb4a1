#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_vector.hpp>
#include <nlohmann/json.hpp>

#include "common/process.hpp"
#include "engine/build/installation.hpp"
#include "samples.hpp"

namespace warpcamp::test {
namespace {

nlohmann::json measure_in_browser(const fs::path& folder, bool dark) {
  constexpr double patience_seconds = 300;
  const std::string opening = "<pre id=\"measured\">";
  fs::copy_file(course_folder() / "tests/instructor/inspect_page.html", folder / "inspect.html");
  // Chromium's own sandbox does not start as root, and these pages are ours.
  const Exit exit =
      run({.arguments = {"chromium", "--headless", "--no-sandbox", "--disable-gpu",
                         "--disable-background-networking", "--disable-component-update",
                         "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files",
                         "--user-data-dir=" + (folder / "browser").string(),
                         dark ? "--blink-settings=preferredColorScheme=0"
                              : "--blink-settings=preferredColorScheme=1",
                         "--dump-dom", "file://" + (folder / "inspect.html").string()}},
          patience_seconds);
  if (exit.status == not_found_status) SKIP("There is no chromium.");
  INFO(exit.output);
  const auto start = exit.output.find(opening + '{');
  REQUIRE(start != std::string::npos);
  const std::string rest = exit.output.substr(start + opening.size());
  return nlohmann::json::parse(rest.substr(0, rest.find("</pre>")));
}

}  // namespace

TEST_CASE("a browser draws the page legibly and to scale, with names as text") {
  const bool dark = GENERATE(false, true);
  const User user;
  save_sample_class(user.folder());
  REQUIRE(user.run({"report", "."}).status == 0);
  const nlohmann::json page = measure_in_browser(user.folder(), dark);

  const std::vector<std::string> names = page.at("names");
  CHECK(std::ranges::count(names, name_with_markup) == 2);
  CHECK(page.at("foreign_elements") == 0);
  CHECK(page.at("scrolls_sideways") == false);
  CHECK_THAT(page.at("bars").get<std::vector<double>>(),
             Catch::Matchers::Approx(std::vector{0.5, 1.0, 0.8}).margin(0.01));
  CHECK(page.at("labels") == 3);
  CHECK(page.at("overlapping_labels") == 0);
  CHECK(page.at("saxpy_on_roof") == std::vector{false, true});
  CHECK(page.at("least_contrast").get<double>() >= 4.5);
  CHECK((page.at("page_luminance").get<double>() < 0.5) == dark);
}

}  // namespace warpcamp::test
