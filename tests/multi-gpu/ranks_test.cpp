#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/mpi.hpp"
#include "engine/check/passes.hpp"
#include "engine/verify/known_files.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

void need_ranks() {
  if (!has_simulator() || !open_mpi()) SKIP("This needs the simulator and Open MPI.");
}

// As a busy machine can: the relay next runs when mpirun has killed the other ranks as well.
constexpr const char* hold_up_relay = R"(
void hold_up_relay() {
  ucred relay{};
  socklen_t size = sizeof relay;
  getsockopt(3, SOL_SOCKET, SO_PEERCRED, &relay, &size);
  kill(relay.pid, SIGSTOP);
  char command[99];
  sprintf(command, "setsid -f sh -c 'sleep 1.5; kill -CONT %d' 3>&- >/dev/null 2>&1", relay.pid);
  if (system(command) != 0) kill(relay.pid, SIGCONT);
}
)";

// The solution, except that rank 1 runs `mishap` while its neighbours wait for it.
std::string solution_with(const std::string& mishap) {
  const std::string edits =
      "- const int above =\n"
      "+ printf(\"process %d process %d session %s\\n\", getpid(), getppid(),\n"
      "+        getenv(\"PMIX_SERVER_TMPDIR\"));\n"
      "+ MPI_Barrier(MPI_COMM_WORLD);\n"
      "+ if (rank == 1) " +
      mishap + ";\n+ const int above =\n";
  const std::string includes =
      "#include <sys/socket.h>\n#include <unistd.h>\n#include <csignal>\n#include <cstdio>\n";
  return includes + hold_up_relay +
         apply_edits(read_file(find_lab("mpi-halo").solution().source), edits);
}

// Checks it on the simulator, and then that its ranks, mpirun and mpirun's files are all gone.
Outcome check_with(const std::string& mishap, double slowdown = 1) {
  const User user;
  const Lab lab = find_lab("mpi-halo");
  const Runner runner{.lab = lab, .seed = 7, .cache = user.workspace(), .slowdown = slowdown};
  runner.prepare(true);
  const fs::path file = user.save("mpi-halo.cu", solution_with(mishap));
  Outcome outcome = runner.run(counting_pass(), {{"yours", file}}).outcomes.front();

  INFO(outcome.printed << outcome.unchecked);
  int processes = 0;
  std::istringstream words(outcome.printed);
  for (std::string word, folder; words >> word;) {
    if (word == "session" && words >> folder) CHECK_FALSE(fs::exists(folder));
    if (pid_t id = 0; word == "process" && words >> id) {
      ++processes;
      CHECK(kill(id, 0) == -1);
    }
  }
  CHECK(processes >= 6);
  REQUIRE(outcome.findings.size() == 1);
  return outcome;
}

TEST_CASE("a rank that dies ends the check, and leaves nothing behind") {
  need_ranks();
  const auto [mishap, kind, message] = GENERATE(table<std::string, std::string, std::string>(
      {{"raise(SIGSEGV)", "crash", "On rank 1: The host code crashed: Segmentation fault."},
       {"exit(0)", "crash", "On rank 1: The program exited, with status 0,"},
       {"MPI_Send(change, 0, MPI_DOUBLE, 99, 0, MPI_COMM_WORLD)", "api-error",
        "On rank 1: MPI_Send failed with MPI_ERR_RANK"},
       {"raise(SIGKILL)", "crash", "On one of the ranks: The host code crashed: Killed."}}));
  const Finding finding = check_with("hold_up_relay(), " + mishap).findings.front();
  INFO(finding.message);
  CHECK(name_of(finding.kind) == kind);
  CHECK(finding.message.starts_with(message));
}

TEST_CASE("a deadlock is a timeout that names the ranks, and leaves nothing behind") {
  need_ranks();
  const Outcome outcome =
      check_with("MPI_Recv(change, 1, MPI_DOUBLE, 0, 99, MPI_COMM_WORLD, MPI_STATUS_IGNORE)", 0.2);
  CHECK(outcome.findings.front().kind == Kind::timeout);
  CHECK(contains(outcome.findings.front().advice, "a receive that no rank sends to"));
  CHECK(contains(outcome.printed, "Rank 1 had not returned."));
}

TEST_CASE("a finding names its rank, and a lab's header by its real path") {
  need_ranks();
  const Printed checked = User().run({"check", "mpi-halo", "--starter", "--device", "sim"});
  INFO(checked.out);
  CHECK(contains(checked.out, "On rank "));
  CHECK(contains(checked.out, "mpi-halo/strip.cuh:"));
}

TEST_CASE("each line of a race is quoted from its own file") {
  if (!has_simulator()) SKIP("This build has no simulator.");
  const User user;
  const std::string source =
      apply_edits(read_file(find_lab("peer-halo").solution().source),
                  "- if (part > 0) warpcamp::check(cudaStreamWaitEvent(slab.edge_stream, "
                  "slabs[part - 1].edges_done));\n");
  const Printed checked =
      user.run({"check", "peer-halo", "--device", "sim", "--file", user.save("mine.cu", source)});
  INFO(checked.out);
  CHECK(contains(checked.out, "slab.cuh:"));
  CHECK(contains(checked.out, "mine.cu:8   warpcamp::check(cudaMemcpyPeerAsync("));
}

TEST_CASE("without Open MPI the lab is unchecked, and the package is named") {
  need_a_device();
  User user;
  // An mpirun with no mpicc beside it, which hides any other further along the PATH.
  const fs::path other = user.save("bin/mpirun", "#!/bin/sh\n");
  fs::permissions(other, fs::perms::owner_exec, fs::perm_options::add);
  user.environment["PATH"] = other.parent_path().string() + ':' + std::getenv("PATH");
  if (fs::exists(toolchain().nvcc.parent_path() / "mpirun")) SKIP("Open MPI is beside nvcc.");

  const Printed checked = user.run({"check", "mpi-halo", "--solution", "--json"});
  CHECK(checked.status == 3);
  CHECK(contains(checked.json().at("reason").get<std::string>(), "openmpi"));
  CHECK(contains(user.run({"doctor"}).out, "Need openmpi"));
}

TEST_CASE("ranks run in grading's sandbox") {
  need_ranks();
  const User user;
  const Lab lab = find_lab("mpi-halo");
  user.save("class/right.cu", read_file(lab.solution().source));
  user.save("class/wrong.cu", solution_with("abort()"));
  const Printed graded = user.run({"grade", "mpi-halo", "--device", "sim", "--submissions",
                                   user.folder() / "class", "--out", user.folder() / "out"});
  if (contains(graded.err, "bubblewrap")) SKIP("This needs bubblewrap.");
  INFO(graded.out << graded.err);
  REQUIRE(graded.status == 0);
  const auto rows = split_lines(read_file(user.folder() / "out/grades.csv"));
  CHECK(contains(rows.at(1), "mpi-halo,pass"));
  CHECK(contains(rows.at(2), "mpi-halo,fail"));
  CHECK(contains(rows.at(2), "crash"));
}

}  // namespace
}  // namespace warpcamp::test
