// The simulator's NCCL and NVSHMEM, and the labs whose ranks call them.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/verify/known_files.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

// With a kind, the program must end with such a finding, on a line of its own file. Without one,
// the text is all that it prints. A second run must be the same.
void expect_of_scenario(const std::string& program, const std::string& scenario,
                        const std::string& kind, const std::string& text) {
  const Command command{.arguments = {fs::path(PROGRAM_FOLDER) / program, scenario}};
  const Exit exit = run(command, 60);
  INFO(program << ' ' << scenario << '\n' << exit.output);
  CHECK(exit.status == (kind.empty() ? 0 : kind == "unsupported" ? 3 : 1));
  CHECK(run(command, 60).output == exit.output);
  if (kind.empty()) {
    CHECK(trimmed(exit.output) == text);
    return;
  }
  CHECK(contains(split_lines(exit.output).at(0), program + ".cu:"));
  CHECK(contains(exit.output, "error: " + kind));
  CHECK(contains(exit.output, text));
}

TEST_CASE("the simulator's NCCL") {
  const auto [scenario, kind, text] = GENERATE(table<std::string, std::string, std::string>({
      {"collectives", "", "6 6 3 1 2 60 1 2 3 6 30"},
      {"ordered-without-group", "", "1"},
      {"waits-for-later-call", "", "6"},
      {"group-of-two-streams", "", "1 1"},
      {"replayed-graph", "", "18"},
      {"used-inside-group", "race", "ncclRecv writes it"},
      {"receives-into-source", "race", "an ncclSend of the same group"},
      {"returns-after-error", "timeout", "Rank 2 has returned after an error: cudaSetDevice"},
      {"no-group", "timeout", "Rank 2 waits in ncclSend for rank 0, on line"},
      {"other-order", "timeout", "Rank 1 waits in ncclAllReduce for rank 0"},
      {"other-operation", "api-error", "3 ncclFloat with ncclMax"},
      {"open-group", "api-error", "has no ncclGroupEnd"},
      {"no-such-rank", "api-error", "there is no rank -1"},
      {"host-buffer", "api-error", "pageable memory"},
      {"count-in-bytes", "api-error", "covers 48 bytes"},
      {"split", "unsupported", "ncclCommSplit"},
  }));
  expect_of_scenario("nccl_scenarios", scenario, kind, text);
}

TEST_CASE("the simulator's NVSHMEM") {
  const auto [scenario, kind, text] = GENERATE(table<std::string, std::string, std::string>({
      {"relay", "", "30"},
      {"reads-signalled-put", "", "7"},
      {"counts-its-polls", "", "7"},
      {"barrier-after-wait", "", "1"},
      {"no-first-barrier", "race", "relay_kernel reads"},
      {"no-fence", "race", "relay_kernel reads"},
      {"no-wait", "race", "relay_kernel reads"},
      {"no-second-barrier", "race", "relay_kernel reads"},
      {"no-acknowledgement", "race", "put on line"},
      {"reads-earlier-put", "race", "cudaMemcpy reads"},
      {"barrier-without-wait", "race", "cudaMemcpy reads"},
      {"signal-cleared-late", "race", "cudaMemset writes"},
      {"freed-too-soon", "race", "nvshmem_free"},
      {"all-put-to-one-place", "race", "may land before"},
      {"no-signal", "timeout", "for a signal that is 0 to be at least 1, on line"},
      {"not-symmetric", "wrong-memory-space", "not symmetric"},
      {"past-the-end", "out-of-bounds", "symmetric array of 256 bytes"},
      {"no-such-pe", "api-error", "puts to PE 3"},
      {"own-size", "api-error", "nvshmem_malloc for 8 bytes"},
      {"get", "unsupported", "nvshmem_int_g"},
  }));
  expect_of_scenario("nvshmem_scenarios", scenario, kind, text);
}

TEST_CASE("ranks with no MPI run in grading's sandbox, with neither library installed") {
  const auto [id, first_call] = GENERATE(table<std::string, std::string>(
      {{"nccl-halo", "const int first ="}, {"nvshmem-halo", "const bool has_upper ="}}));
  User user;
  user.environment = {{"NCCL_HOME", user.folder()}, {"NVSHMEM_HOME", user.folder()}};
  const std::string solution = read_file(find_lab(id).solution().source);
  user.save("class/right.cu", solution);
  user.save("class/wrong.cu",
            apply_edits(solution, "- " + first_call + "\n+ if (warpcamp_rank() == 1) exit(0);\n+ " +
                                      first_call + '\n'));
  const Printed graded = user.run({"grade", id, "--device", "sim", "--submissions",
                                   user.folder() / "class", "--out", user.folder() / "out"});
  if (contains(graded.err, "bubblewrap")) SKIP("This needs bubblewrap.");
  INFO(graded.out << graded.err);
  REQUIRE(graded.status == 0);
  const auto rows = split_lines(read_file(user.folder() / "out/grades.csv"));
  CHECK(contains(rows.at(1), id + ",pass"));
  CHECK(contains(rows.at(2), id + ",fail"));
  CHECK(contains(read_file(user.folder() / "out/feedback/wrong.txt"),
                 "On rank 1: The program exited"));
}

}  // namespace
}  // namespace warpcamp::test
