#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "../rdf/water.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/languages/offloading.hpp"
#include "instructor/handout/course_copy.hpp"
#include "labs/input_files.hpp"
#include "labs/passing_report.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {

#ifdef WARPCAMP_HAS_GD
TEST_CASE("directives gives the same entropies, and says where it ran") {
  need_a_device();
  if (!offloading_compiler(Compiler::openacc)) SKIP(no_offloading_advice);
  const User user;
  const auto report = passing_report(user, "directives", public_file("water.dcd"));
  check_water(report);
  const bool on_gpu = report.at("device") == "gpu";
  CHECK(report.at("results").at("on_gpu") == (on_gpu ? 1 : 0));
}
#endif

TEST_CASE("without an offloading compiler, directives is unchecked and names the package") {
  need_a_device();
  User user;
  user.environment["WARPCAMP_OFFLOAD_CXX"] = user.folder() / "absent";
  const Printed printed = user.run({"check", "directives", "--solution", "--json"});
  CHECK(printed.status == 3);
  CHECK(contains(printed.json().at("reason").get<std::string>(), "gcc-offload-nvptx"));
}

TEST_CASE("only a peer of directives may choose nvcc") {
  const Lab lab = find_lab("directives");
  const User user;
  const fs::path cuda = user.save("cuda.cu", "// compiler: nvcc\n");
  const fs::path openmp = user.save("openmp.cu", "// compiler: openmp\r\n");
  CHECK(compiler_for(lab, {"yours", cuda}) == Compiler::openacc);
  CHECK(compiler_for(lab, {"vendor", cuda, true}) == Compiler::nvcc);
  CHECK(compiler_for(lab, {"yours", openmp}) == Compiler::openmp);
  CHECK(compiler_for(find_lab("rdf"), {"yours", openmp}) == Compiler::nvcc);
}

TEST_CASE("a handout of directives alone has the headers that it borrows") {
  const Bundle bundle = course_without_answers({find_lab("directives")}, 0);
  const fs::path rdf = find_lab("rdf").folder.lexically_relative(course_folder());
  CHECK(bundle.contains(rdf / "dcd.hpp"));
  CHECK_FALSE(bundle.contains(rdf / "lab.json"));
  CHECK_FALSE(bundle.contains(rdf / "solution.cu"));
}

}  // namespace warpcamp::test
