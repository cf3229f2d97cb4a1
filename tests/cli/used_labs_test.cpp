// A lab that calls another's function, takes settings and narrates its output.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/check/check.hpp"
#include "saxpy_file.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

class Assembler : public User {
 public:
  Assembler() {
    if (!has_simulator()) SKIP("This build has no simulator.");
    environment["WARPCAMP_COURSE"] = fixtures;
    save(workspace() / "fixture-parts.cu", read_file(lab().solution().source));
  }

  Lab lab() const { return Course(fixtures, workspace() / ".cache").find("fixture-parts"); }

  Printed check(std::vector<std::string> more) const {
    more.insert(more.begin(), {"check", "fixture-parts", "--device", "sim"});
    return run(more);
  }

  const fs::path fixtures = course_folder() / "tests/fixtures";
};

TEST_CASE("a part is the student's passing file or else the course's, and findings name it") {
  const Assembler user;
  CHECK_THAT(user.check({}).out, ContainsSubstring("lab::saxpy is the course's saxpy:no-loop"));
  const auto estimate = [&] { return user.run({"estimate", "fixture-parts"}).out; };
  CHECK_THAT(estimate(), !ContainsSubstring("own_kernel"));

  const auto own_file = [](const std::string& in_kernel) {
    std::string source = saxpy_file(in_kernel);
    replace_all(source, " kernel", " own_kernel");
    return source;
  };
  REQUIRE(check_saxpy(user, own_file("")).status == 0);
  const nlohmann::json part = user.check({"--json"}).json().at("parts").at(0);
  CHECK(part.at("yours") == true);
  CHECK(part.at("answers") == "saxpy");
  CHECK_THAT(estimate(), ContainsSubstring("own_kernel"));
  CHECK(user.check({"--json", "--solution"}).json().at("parts").at(0).at("yours") == false);

  // It is spoilt after it has passed.
  user.save(user.workspace() / "saxpy.cu", own_file("y[n] = 0;"));
  CHECK_THAT(user.check({}).out, ContainsSubstring("my work é/saxpy.cu:6   y[n] = 0;"));
  user.save(user.workspace() / "saxpy.cu", own_file("no such code"));
  const nlohmann::json finding = first_finding(user.check({"--json"}));
  CHECK(finding.at("kind") == "compile-error");
  CHECK(finding.at("file") == "saxpy.cu");

  REQUIRE(user.run({"check", "saxpy"}).status == 1);
  CHECK(user.check({"--json"}).json().at("parts").at(0).at("yours") == false);
}

TEST_CASE("a part is the highest answer that suits the GPU, and a handout may have none") {
  Lab lab = find_lab("generate");
  const auto attention_on = [&](int capability) {
    return choose_parts(lab, {}, {.capability = capability}).at(2).lab.id;
  };
  CHECK(attention_on(75) == "decode-attention:grouped-heads");
  CHECK(attention_on(90) == "decode-attention:tensor-cores");

  const TemporaryFolder empty;
  lab.used.at(1).course = lab.used.at(1).folder = empty.path();
  CHECK_THROWS_WITH(attention_on(90), ContainsSubstring("`warpcamp check rope` to pass first"));
}

TEST_CASE("grading's recount tells a part's kernel from another of the same name") {
  const Assembler user;
  const Lab lab = user.lab();
  const Runner runner{lab, 7, user.workspace() / ".cache"};
  runner.prepare(true);
  const Report report = check_submission(runner, lab.solution().source, {.simulator = true});
  CHECK(report.outcome.reason().empty());
  CHECK(report.outcome.metrics.at(Metric::kernel_launches) == 2);
}

TEST_CASE("settings reach the lab, and bad ones are refused with the cause") {
  const Assembler user;
  const std::string input = user.save("text", "HAL");
  const auto with = [&](const std::string& setting) {
    return user.check({"--input", input, "--set", "title=a=b ", "--set", setting, "--json"});
  };
  CHECK(with("shift=1").json().at("text") == "a=b IBM");
  const std::pair<std::string, std::string> refusals[] = {
      {"shift=10", "from -9 to 9"},     {"shift=1.5", "whole number"},
      {"shift=", "whole number"},       {"shift=99999999999", "whole number"},
      {"shift", "no equals sign"},      {"shfit=1", "shift: what is added"},
      {"title=123456789", "and has 9"}, {"title=\xff", "must be UTF-8"}};
  for (const auto& [setting, cause] : refusals) {
    const Printed printed = with(setting);
    CHECK(printed.status == 2);
    CHECK_THAT(printed.err, ContainsSubstring(cause));
  }
  CHECK_THAT(user.check({"--set", "shift=1"}).err, ContainsSubstring("--input"));
  CHECK_THAT(user.run({"check", "saxpy", "--set", "a=1"}).err, ContainsSubstring("no settings"));
}

TEST_CASE("text is told while the call runs, in whole characters, and printed harmlessly") {
  const Assembler user;
  const std::string input = user.save("text", "a€\x1b[2J");
  CHECK_THAT(user.check({"--input", input}).out, Catch::Matchers::StartsWith("a€?[2J\n"));

  // It stops in the middle of the euro sign, until what came before has been heard.
  const Lab lab = user.lab();
  const fs::path sign = user.folder() / "heard";
  std::string source = "#include <unistd.h>\n" + read_file(lab.solution().source);
  replace_all(source, "  saxpy_kernel<<<1, n,",
              "  saxpy_kernel<<<1, 3>>>(0, bytes, (float*)out, n);\n"
              "  if (n == 8) cudaDeviceSynchronize();\n"
              "  while (n == 8 && access(\"" +
                  sign.string() +
                  "\", F_OK) != 0) usleep(1000);\n"
                  "  saxpy_kernel<<<1, n,");
  std::vector<std::string> pieces;
  const Control control{[&](const ProgressEvent& event) {
    if (event.type != ProgressEvent::Type::narration) return;
    pieces.push_back(event.text);
    write_file(sign, "");
  }};
  const Report report =
      check_file({lab, 7, user.workspace() / ".cache", control}, user.save("slow.cu", source),
                 {.device = DeviceChoice::simulator,
                  .input = input,
                  .input_settings = choose_settings(lab.id, lab.settings, {})});
  CHECK(report.outcome.reason().empty());
  REQUIRE(pieces.size() > 1);
  CHECK(pieces.front() == "a");
  CHECK(join(pieces, "") == "a€\x1b[2J\n");
}

}  // namespace
}  // namespace warpcamp::test
