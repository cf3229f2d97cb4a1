// The hints are matched against the real compiler's words, which change between versions.
#include <cuda_runtime_api.h>
#include "engine/build/compiler.hpp"
#include "engine/build/installation.hpp"
#include "saxpy_file.hpp"

namespace warpcamp::test {
namespace {

Outcome compile_saxpy(const User& user, const std::string& source) {
  ensure_built({"lab_saxpy"});
  return compile_module(find_lab("saxpy"), {"test", user.save("saxpy.cu", source)}, {},
                        user.workspace())
      .outcome;
}

TEST_CASE("a peer built with another CCCL takes its headers, and is kept apart") {
  const User user;
  ensure_built({"lab_saxpy"});
  write_file(user.folder() / "cccl/cub/version.cuh", "#define OTHER_CCCL\n");
  const fs::path source = user.save(
      "saxpy.cu",
      "#include <cub/version.cuh>\n#ifdef OTHER_CCCL\n#warning the other\n#endif\n" + saxpy_file());
  const auto compile = [&](const std::vector<std::string>& folders) {
    return compile_module(find_lab("saxpy"), {"vendor", source, true, folders}, {},
                          user.workspace());
  };
  const Compiled usual = compile({});
  const Compiled other = compile({user.folder() / "cccl"});
  CHECK(usual.outcome.warnings.empty());
  CHECK(other.outcome.warnings.size() == 1);
  CHECK(other.binary != usual.binary);
}

TEST_CASE("the usual compile errors get their line and a hint") {
  struct Mistake {
    std::string source;
    int line;
    std::string hint;
  };
  const std::vector<Mistake> mistakes = {
      {saxpy_file("", "kernel(a, x, y, n);"), 10, "A kernel is launched, not called"},
      {saxpy_file("std::puts(\"hello\");"), 6, "can only call functions marked __device__"},
      {"#include \"saxpy.hpp\"\nvoid lab::saxpy(float, float*, float*, int, Gpu&) {}\n", 2,
       "must keep the name and the parameters"},
  };
  const User user;
  for (const auto& [source, line, hint] : mistakes) {
    const Finding finding = compile_saxpy(user, source).findings.at(0);
    CAPTURE(finding.message, finding.advice);
    CHECK(finding.line == line);
    CHECK(finding.advice.find(hint) != std::string::npos);
  }
}

TEST_CASE("a file may use all that <cmath> brings") {
  CHECK(
      compile_saxpy(User(), saxpy_file("", "std::printf(\"%g\", std::beta(2.0, 3.0));")).passed());
}

TEST_CASE("what CUDA 13 removed gets a hint") {
  if (CUDART_VERSION < 13000) SKIP("This toolkit still has it.");
  const auto outcome = compile_saxpy(User(), saxpy_file("", "cudaDeviceProp p; p.clockRate = 1;"));
  CHECK(outcome.findings.at(0).advice.starts_with("CUDA 13 removed"));
}

TEST_CASE("the comma operator in a dim3 is a warning, also from the cache") {
  const User user;
  for (int round = 0; round < 2; ++round) {
    const auto outcome = compile_saxpy(user, saxpy_file("", "dim3 b = (16, 16); (void)b;"));
    CHECK(outcome.passed());
    CHECK(outcome.warnings.at(0).advice.ends_with("Write dim3 block(16, 16)."));
  }
}

TEST_CASE("a device lambda in host code compiles") {
  const std::string lambda = "auto twice = [] __device__(int i) { return 2 * i; }; (void)twice;";
  CHECK(compile_saxpy(User(), saxpy_file("", lambda)).passed());
}

TEST_CASE("a change to the student's own header is compiled") {
  const User user;
  const std::string source = "#include \"my tools.h\"\n" + saxpy_file();
  user.save("my tools.h", "");
  CHECK(compile_saxpy(user, source).passed());
  user.save("my tools.h", "#error changed\n");
  CHECK_FALSE(compile_saxpy(user, source).passed());
}

TEST_CASE("what the compiler reached through a link is named by its real path") {
  const Lab lab = find_lab("saxpy");
  const auto real = [&](const std::string& named) {
    Outcome outcome{.findings = {{.file = named, .other_file = named}}};
    name_real_files(outcome, "/home/lab/mine.cu", lab);
    CHECK(outcome.findings.front().other_file == outcome.findings.front().file);
    return fs::absolute(outcome.findings.front().file).lexically_normal();
  };
  CHECK(real("saxpy.cu") == "/home/lab/mine.cu");
  CHECK(real("beside/lab/sum.cuh") == "/home/lab/lab/sum.cuh");
  CHECK(real("/tmp/warpcamp-Ab3dEf/beside/../other/sum.cuh") == "/home/other/sum.cuh");
  CHECK(real("/tmp/warpcamp-Ab3dEf/lab/saxpy.hpp") == lab.folder / "saxpy.hpp");
  CHECK(real("include/warpcamp/lab/gpu.hpp") == include_folder() / "warpcamp/lab/gpu.hpp");
  CHECK(real("/usr/include/stdio.h") == "/usr/include/stdio.h");
}

}  // namespace
}  // namespace warpcamp::test
