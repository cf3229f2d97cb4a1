#include "engine/check/verdict.hpp"
#include "engine/check/devices.hpp"

#include <catch2/catch_test_macros.hpp>

namespace warpcamp::test {
namespace {

const Pass gpu_pass{.target = {.capability = 90}};
const Pass timing_pass{.target = {.capability = 90}, .task = Task::goals};

Evidence evidence_of(const std::vector<std::pair<Pass, Outcome>>& passes) {
  Evidence evidence;
  for (const auto& [pass, outcome] : passes) evidence.add(pass, outcome);
  return evidence;
}

}  // namespace

TEST_CASE("beside a GPU, the simulator's faults count and its gaps do not") {
  const auto beside_a_pass = [](const Outcome& simulated) {
    return evidence_of({{safety_pass(), simulated}, {gpu_pass, {}}}).verdict({});
  };
  CHECK(beside_a_pass({.findings = {{.kind = Kind::race}}}).has(Kind::race));
  for (const Outcome& gap :
       {Outcome{.findings = {{.kind = Kind::compile_error}}},
        Outcome{.findings = {{.kind = Kind::unsupported}}, .unchecked = "no textures"}}) {
    CHECK(beside_a_pass(gap).passed());
    CHECK(beside_a_pass(gap).warnings.at(0).kind == Kind::skipped);
    CHECK_FALSE(evidence_of({{safety_pass(), gap}}).verdict({}).passed());
    CHECK_FALSE(evidence_of({{safety_pass(), gap}}).is_wrong(true));
  }
}

TEST_CASE("a required goal fails only code that is right") {
  const Lab lab{.goals = {{.metric = Metric::shuffles, .at_least = 1, .required = true}}};
  Evidence evidence = evidence_of({{counting_pass(), {.metrics = {{Metric::shuffles, 0}}}}});
  CHECK(evidence.correctness().passed());
  CHECK(evidence.verdict(lab).has(Kind::goal_missed));
  evidence.add(gpu_pass, {.findings = {{.kind = Kind::wrong_value}}});
  CHECK_FALSE(evidence.verdict(lab).has(Kind::goal_missed));
}

TEST_CASE("a step is not passed by a goal that could not be measured") {
  const Goal goal{.metric = Metric::estimated_microseconds, .at_most = 50, .required = true};
  const Lab step = Lab{}.at({.goals = {goal}});
  const auto verdict_after = [&](const Outcome& estimated) {
    const Pass estimating{.target = simulator_target, .task = Task::estimate};
    // Nor may the code's own process give the figure.
    const Outcome counted{.metrics = {{Metric::estimated_microseconds, 1}}};
    return evidence_of({{counting_pass(), counted}, {estimating, estimated}}).verdict(step);
  };
  CHECK(verdict_after({.estimate = {.seconds = 40e-6}}).passed());
  CHECK(verdict_after({.estimate = {.seconds = 60e-6}}).has(Kind::goal_missed));
  const Outcome declined = verdict_after({.unchecked = "too many calls"});
  CHECK(declined.findings.empty());
  CHECK_FALSE(declined.passed());
}

TEST_CASE("a step about Hopper runs on the simulator beside any other GPU") {
  const auto uses_gpu = [](const char* needs, int capability) {
    const Devices both{Probe{.device = {.compute_capability = capability}}, true};
    const Devices chosen = both.for_lab(Lab{}.at({.needs = needs}));
    CHECK(chosen.simulator);
    return chosen.gpu.has_value();
  };
  CHECK(uses_gpu("sm_90a", 90));
  CHECK_FALSE(uses_gpu("sm_90a", 86));
  CHECK_FALSE(uses_gpu("sm_90a", 120));
  CHECK(uses_gpu("sm_90", 120));
  CHECK(uses_gpu("", 75));
}

TEST_CASE("so does a lab whose starter needs a newer GPU") {
  const TemporaryFolder folder;
  const auto uses_gpu = [&](const char* starter, int capability) {
    write_file(folder.path() / "starter.cu", starter);
    const Devices both{Probe{.device = {.compute_capability = capability}}, true};
    return both.for_lab({.folder = folder.path()}).gpu.has_value();
  };
  CHECK(uses_gpu("// needs: sm_89\n", 89));
  CHECK_FALSE(uses_gpu("// needs: sm_89\n", 86));
  CHECK(uses_gpu("", 75));
}

TEST_CASE("slow code is right but has no speed, and only a timing can give it one") {
  Evidence evidence = evidence_of({{gpu_pass, {.metrics = {{Metric::share_of_peer, 9}}}}});
  CHECK(evidence.verdict({}).metrics.empty());
  evidence.add(timing_pass, {.findings = {{.kind = Kind::timeout}}});
  CHECK(evidence.verdict({}).passed());
  CHECK(evidence.verdict({}).metrics.at(Metric::share_of_peer) == 0);
  evidence.add(timing_pass, {.findings = {{.kind = Kind::impossible_time}}});
  CHECK(evidence.is_wrong(false));
}

}  // namespace warpcamp::test
