#include "engine/check/verdict.hpp"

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
