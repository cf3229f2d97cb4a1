#include <random>

#include "common/status.hpp"
#include "debug/pictures.hpp"
#include "session.hpp"

namespace warpcamp::test {

TEST_CASE("arguments and locals have their values, of any type and wherever they are kept") {
  Session gdb = program("tour.cu");
  gdb.run_to("int side = 0", "thread 5 block 1");
  CHECK(gdb("info args") ==
        "x = &x[0]\ny = &y[0]\nn = 100\nscale = {factor = 0.5, extra = {8, 9}}\nbias = 1.5\n");
  CHECK(gdb.value("i") == "69");
  CHECK(gdb.value("parts") == "{34.5, 35, 35.5}");
  CHECK(gdb.value("sum") == "246.5");
  CHECK(gdb.value("side") == "<not set yet>");
  CHECK(gdb.value("weights") == "{1, 2, 4}");
  CHECK(gdb.value("counts[1]") == "<not written yet>");
  CHECK_THROWS_WITH(gdb("print j"), ContainsSubstring("There is no j here"));

  // Each branch leaves `side` in a register of its own.
  gdb.run_to("tile[threadIdx.x / 32]", "thread 4 block 0");
  CHECK(gdb("lanes side").starts_with("lane  0:   0  -1   4  -3   8  -5  12  -7\n"));
}

TEST_CASE("expressions follow C, and stay inside their arrays") {
  Session gdb = program("tour.cu");
  gdb.run_to("float sum = 0");
  for (const auto& [expression, value] :
       std::map<std::string, std::string>{{"threadIdx.x - 1", "4294967295"},
                                          {"i - 1", "-1"},
                                          {"-7 / 2", "-3"},
                                          {"1 + 2 * 3 << 1", "14"},
                                          {"n < 200 && !(i & 1)", "true"},
                                          {"-1 < threadIdx.x", "false"},
                                          {"x[3] / 2", "1.5"},
                                          {"*(x + 9)", "9"},
                                          {"&x[9] - x", "9"},
                                          {"x[4]@3", "{4, 5, 6}"},
                                          {"scale.extra[1] % 0x4", "1"},
                                          {"blockDim", "{x = 64, y = 1, z = 1}"},
                                          {"1.5e1f + bias", "16.5"}})
    CHECK(gdb.value(expression) == value);
  CHECK_THROWS_WITH(gdb("print x[130]"), "x[130] is outside x, which has 130 elements.");
  CHECK_THROWS_WITH(gdb("print x[i - 1]"), "x[-1] is outside x, which has 130 elements.");
  CHECK_THROWS_WITH(gdb("print n / i"), "That divides by zero.");
  CHECK_THROWS_WITH(gdb("print x[1"), ContainsSubstring("] should follow"));
}

TEST_CASE("a warp steps over, into and out of calls, and back the way that it came") {
  Session gdb = program("tour.cu");
  gdb.run_to("parts[j] = scaled", "thread 2");
  gdb("step");
  CHECK(gdb("backtrace") == ">#0  scaled at line " + gdb.line("const float result") +
                                "\n #1  tour at line " + gdb.line("parts[j] = scaled") + '\n');
  CHECK(gdb.value("value * scale.extra[0]") == "16");
  gdb("up");
  CHECK(gdb.value("j") == "0");
  gdb("finish");
  CHECK(gdb.is_at("sum += parts"));
  gdb("next 3");
  CHECK(gdb.value("sum") == "1");
  gdb("next");
  CHECK(gdb.value("sum") == "4");
  gdb("back 4");
  CHECK(gdb.is_at("sum += parts"));
  CHECK(gdb.value("sum") == "0");

  gdb.run_to("side = doubled", "thread 6");
  gdb("step");
  CHECK_THAT(gdb("backtrace"), ContainsSubstring(">#0  doubled") && ContainsSubstring("#1  tour"));
  CHECK(gdb.value("number") == "6");
}

TEST_CASE("a warp runs both sides of a branch, and each turn of a loop on one line") {
  Session gdb = program("tour.cu");
  gdb.run_to("if (i % 2 == 0)");
  std::string sides = gdb("next");
  sides += gdb("next");
  CHECK_THAT(sides, ContainsSubstring("lanes 0, 2, 4") &&
                        ContainsSubstring("is idle (warp 0, lanes 1, 3, 5"));
  CHECK_THAT(gdb("next"), ContainsSubstring("lanes 0-31 active"));

  gdb.run_to("for (int k = 0", "if i == 7");
  gdb("next");
  CHECK(gdb.is_at("for (int k = 0"));
  CHECK(gdb.value("k") == "1");
}

TEST_CASE("breakpoints choose threads, in both directions, and the focus moves to the same line") {
  Session gdb = program("tour.cu");
  CHECK_THAT(gdb.run_to("sum += parts", "if i == 99 && j > 0"),
             ContainsSubstring("thread 35 of block 1"));
  gdb("continue");
  CHECK(gdb.value("j") == "2");
  gdb("reverse-continue");
  CHECK(gdb.value("j") == "1");
  gdb("cuda block 0 thread 3");
  CHECK(gdb.is_at("sum += parts"));
  CHECK(gdb.value("10 * i + j") == "31");
  CHECK_THROWS_WITH(gdb("thread 64"), ContainsSubstring("The last is thread 63"));
  gdb("delete 1");
  CHECK(gdb("continue") == "At the end.\n");
  CHECK_THAT(gdb("break 1"), ContainsSubstring("Nothing in this recording runs that line"));
  gdb("break scaled");
  CHECK_THAT(gdb("run"), ContainsSubstring("In scaled, thread 0 of block 0"));
}

TEST_CASE("memory is as it was at the moment, and knows who touched it") {
  Session gdb = program("tour.cu");
  gdb.run_to("tile[threadIdx.x / 32]", "thread 32 block 0");
  CHECK(gdb.value("tile[0][1]") == "8.5");
  CHECK(gdb.value("tile[1][1]") == "<not written yet>");
  CHECK_THAT(gdb("info threads"), ContainsSubstring("warp 0  waits at the barrier"));
  CHECK_THAT(gdb("who tile[0][1]"), ContainsSubstring("written by thread 1 of block 0") &&
                                        ContainsSubstring("read by thread 33 of block 0"));
  CHECK_THAT(gdb("who x[64]"),
             ContainsSubstring("written by cudaMemcpy on line " + gdb.line("cudaMemcpy")) &&
                 ContainsSubstring("read by thread 62 of block 0") &&
                 ContainsSubstring("read by thread 0 of block 1"));
  CHECK_THAT(gdb("who y[127]"), ContainsSubstring("left there by the host: 7"));
  CHECK_THAT(gdb("who counts[0]"), ContainsSubstring("updated by threads 32-63 of block 0"));

  const debug::BlockTimeline timeline =
      draw_timeline(gdb.debugger.recording(), gdb.debugger.focus().moment);
  REQUIRE(timeline.barriers.size() == 1);
  gdb("goto " + std::to_string(timeline.moments[timeline.barriers[0]]));
  CHECK(gdb.is_at("atomicAdd"));

  gdb("watch y[70]");
  CHECK_THAT(gdb("continue"), ContainsSubstring("thread 6 of block 1"));
  CHECK(gdb.value("y[70]") == "0");
  gdb("next");
  CHECK(gdb.value("y[70]") == "504.5");
}

TEST_CASE("whatever is typed, a command answers or is refused") {
  Session gdb = program("tour.cu");
  const auto verbs = split(
      "p lanes who break watch thread block goto next back step finish c rc up info frame finding "
      "list",
      ' ');
  const auto words = split(
      "x y i tile scale parts . factor -> [ ] ( ) @ & * - / % << 0 3 1e99 99999999999 , if thread "
      "threadIdx",
      ' ');
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  int answered = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string command = verbs[random() % verbs.size()];
    for (auto count = random() % 5; count > 0; --count)
      command += ' ' + words[random() % words.size()];
    if (round % 50 == 0)
      command = round % 100 == 0 ? "delete" : "goto " + std::to_string(random() % 200);
    CAPTURE(command);
    try {
      gdb(command);
      ++answered;
    } catch (const Refusal& refusal) {
      REQUIRE(refusal.what()[0] != '\0');
    }
  }
  CHECK(answered > 2000);
}

}  // namespace warpcamp::test
