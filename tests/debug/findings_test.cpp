#include <set>

#include "cli/saxpy_file.hpp"
#include "common/process.hpp"
#include "session.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {
namespace {

Session lab_with(const char* id, const std::string& source, const std::string& test_case = "") {
  const Lab lab = Course().find(id);
  const TemporaryFolder folder;
  write_file(folder.path() / lab.file_name(), source);
  return {debug::Debugger(
      debug::record_lab({lab, 7, debug_cache()}, folder.path() / lab.file_name(), test_case))};
}

}  // namespace

TEST_CASE("a failing check says how to start the debugger, which stops at the finding") {
  const User user;
  CHECK_THAT(user.run({"check", "saxpy", "--device", "sim", "--seed", "7"}).out,
             ContainsSubstring("debug saxpy --seed 7"));
  // As a Windows editor would save it.
  const fs::path commands = user.save(
      "commands",
      "\xEF\xBB\xBFrun\r\n\r\nprint i - threadIdx.x\r\nnonsense\r\nquit\r\nprint 4242\r\n");
  const Exit exit =
      run({.arguments = {"sh", "-c", R"("$0" debug saxpy --seed 7 --workspace "$1" <"$2")",
                         cli_program(), user.workspace(), commands}});
  CHECK_THAT(exit.output,
             ContainsSubstring("n = 1 (seed 7)") && ContainsSubstring("out-of-bounds") &&
                 ContainsSubstring("y[i] = a * x[i] + y[i];") &&
                 ContainsSubstring("i - threadIdx.x = 0") &&
                 ContainsSubstring("no command `nonsense`") && !ContainsSubstring("4242"));
  CHECK(exit.status == 2);
}

TEST_CASE("a race stops at each of its two accesses") {
  std::string source = read_file(Course().find("reduce").solution().source);
  replace_all(source, "__syncthreads();", "");
  Session gdb = lab_with("reduce", source);
  std::set<std::uint32_t> warps;
  std::set<bool> writes;
  for (const char* command : {"run", "continue"}) {
    CHECK_THAT(gdb(command), ContainsSubstring("race"));
    CHECK((gdb.is_at("warp_sums[threadIdx.x / warp_size] =") || gdb.is_at("warps ? warp_sums")));
    warps.insert(gdb.debugger.step().warp);
    writes.insert(gdb.is_at("warp_sums[threadIdx.x / warp_size] ="));
  }
  CHECK(warps.size() == 2);
  CHECK(writes.size() == 2);
  CHECK_THAT(gdb("reverse-continue"), ContainsSubstring("the first of its two"));
}

TEST_CASE("two lanes that race in one instruction are each a stop") {
  Session gdb = program("mistakes.cu", {"lanes"});
  gdb("run");
  CHECK(gdb.value("mine") == "30");
  gdb("continue");
  CHECK(gdb.value("mine") == "90");
}

TEST_CASE("a race of streams stops in the kernel and at the copy") {
  Session gdb = program("mistakes.cu", {"streams"});
  CHECK_THAT(gdb("run"), ContainsSubstring("In fill, thread 0"));
  CHECK_THAT(gdb("continue"), ContainsSubstring("In stream 1, cudaMemsetAsync begins"));
}

TEST_CASE("a wrong value stops at the store of the first wrong element, in any case chosen") {
  const std::string source = saxpy_file("if (i == 37 && i < n) y[i] = 12345;");
  Session gdb = lab_with("saxpy", source);
  CHECK_THAT(gdb("run"),
             ContainsSubstring("wrong-value") && ContainsSubstring("thread 37 of block 0"));
  CHECK(gdb.is_at("12345"));
  CHECK_THAT(gdb("who y[37]"), ContainsSubstring("should end up as") &&
                                   ContainsSubstring("given as input") &&
                                   ContainsSubstring(": 12345"));

  for (const char* name : {"n = 1", "n=1", "1"})
    CHECK(lab_with("saxpy", source, name).debugger.recording().stops.empty());
  CHECK_THROWS_WITH(lab_with("saxpy", source, "n = 123456"),
                    ContainsSubstring("Its cases are: n = 1;"));
}

TEST_CASE("a trace is cut at its bound, and says so") {
  Session gdb = program("mistakes.cu", {"endless"});
  CHECK_THAT(cut_text(gdb.debugger.recording()), ContainsSubstring("cut at 60 MB"));
  CHECK(gdb("run") == "At the end of the trace, which was cut.\n");
  gdb("back");
  CHECK(std::stoi(gdb.value("i")) > 100'000);
}

TEST_CASE("a trace that ends in the middle of a record is read as far as it is whole") {
  std::string bytes;
  trace::append(bytes, trace::Line{"a.cu", 1});
  const std::size_t first = bytes.size();
  trace::append(bytes, trace::Line{"b.cu", 2});
  for (std::size_t size = first; size < bytes.size(); ++size)
    CHECK(debug::Recording(bytes.substr(0, size), false).lines.size() == 1);
  CHECK(debug::Recording(bytes, false).lines.back().number == 2);
}

}  // namespace warpcamp::test
