#include <catch2/catch_test_macros.hpp>

#include "engine/build/libraries.hpp"
#include "engine/check/verdict.hpp"
#include "engine/verify/known_files.hpp"

namespace warpcamp::test {
namespace {

TEST_CASE("an edit replaces code that occurs once, whatever its spacing") {
  CHECK(apply_edits("a = f(1,\n  2);\nb;\n", "// why\n- f(1, 2)\n+ g()\n- b;\n") ==
        "a = g();\n\n// why\n");
  CHECK_THROWS(apply_edits("a; a;", "- a;"));
  CHECK_THROWS(apply_edits("a;", "- b;"));
  CHECK_THROWS(apply_edits("a;", "a;"));
}

TEST_CASE("an expectation holds a finding to its kind, phrase and line") {
  const Expectation expected{Expectation::Verdict::fail, {"race"}, "two threads", {4}};
  const auto is_met_by = [&](const Finding& finding) {
    return expected.complaint({}, {.findings = {finding}}).empty();
  };
  CHECK(is_met_by({.kind = Kind::race, .message = "two threads", .line = 9, .other_line = 4}));
  CHECK_FALSE(is_met_by({.kind = Kind::crash, .message = "two threads", .line = 4}));
  CHECK_FALSE(is_met_by({.kind = Kind::race, .message = "other words", .line = 4}));
  CHECK_FALSE(is_met_by({.kind = Kind::race, .message = "two threads", .line = 5}));
  CHECK_FALSE(expected.complaint({}, {}).empty());
}

TEST_CASE("a starter that does not compile has not failed as it should") {
  CHECK_FALSE(Expectation{Expectation::Verdict::fail}
                  .complaint({}, {.findings = {{.kind = Kind::compile_error}}})
                  .empty());
}

TEST_CASE("a goal is met, missed, or not judged") {
  const Lab lab{.goals = {{.name = "few",
                           .metric = Metric::global_atomics,
                           .per = Metric::elements,
                           .at_most = 0.1}}};
  CHECK(judge_goals(lab, {{Metric::global_atomics, 10}, {Metric::elements, 100}})[0].met == true);
  CHECK(judge_goals(lab, {{Metric::global_atomics, 11}, {Metric::elements, 100}})[0].met == false);
  CHECK_FALSE(judge_goals(lab, {})[0].met.has_value());
}

TEST_CASE("including a library is not using it") {
  CHECK(libraries_used(
            ".visible .entry _ZN3cub6detail11EmptyKernelIvEEvv()\n.entry _Z9cub_scoutPf(", "")
            .empty());
  CHECK(libraries_used(".entry _ZN3cub6detail18DeviceReduceKernelIfEEvv(", "").at(0).name == "CUB");
  CHECK(libraries_used("", "         U cublasSgeam\n").at(0).name == "cuBLAS");
}

TEST_CASE("a missing library is named with its package, and any other missing file is not") {
  const std::string advice =
      "cuDNN is not installed. The conda-forge package libcudnn-dev adds it.";
  CHECK(missing_library_advice("a.cu:4:10: fatal error: cudnn.h: No such file or directory") ==
        advice);
  CHECK(missing_library_advice("ld: cannot find -lcudnn: No such file or directory") == advice);
  CHECK(missing_library_advice("a.cu:4:10: fatal error: my_cudnn.h: No such file").empty());
}

TEST_CASE("merging keeps the finding with a line, and a fault outweighs what could not run") {
  const Outcome all =
      merged({{.findings = {{.kind = Kind::unsupported}}, .unchecked = "no textures"},
              {.findings = {{.kind = Kind::wrong_value}, {.kind = Kind::out_of_bounds}}},
              {.findings = {{.kind = Kind::out_of_bounds, .line = 5}}}});
  REQUIRE(all.findings.size() == 2);
  CHECK(all.findings[0].line == 5);
  CHECK(all.unchecked.empty());
}

}  // namespace
}  // namespace warpcamp::test
