#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "samples.hpp"

namespace warpcamp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

// The page's words, with one space for any run of tags and blanks.
std::string words_of_report(const User& user, const fs::path& folder) {
  REQUIRE(user.run({"report", folder}).status == 0);
  std::string words = " ";
  bool in_tag = false;
  for (const char letter : read_file(user.folder() / folder / "report.html")) {
    const bool is_blank = in_tag || letter == '<' || letter == ' ' || letter == '\n';
    if (!is_blank || !words.ends_with(' ')) words += is_blank ? ' ' : letter;
    in_tag = letter == '<' || (in_tag && letter != '>');
  }
  return words;
}

}  // namespace

TEST_CASE("a report of benchmarks shows the machine and each ladder beside its peer") {
  const User user;
  save_sample_class(user.folder());
  const std::string words = words_of_report(user, "bench");
  CHECK_THAT(
      words,
      ContainsSubstring(
          "Test GPU Copy ceiling 2,000 GB/s fp32 ceiling 40.0 TFLOP/s Compute capability 8.6 "
          "CUDA toolkit 12.9; driver for CUDA 13.0. Timed on 2026-01-31."));
  CHECK_THAT(words, ContainsSubstring("saxpy n = 1,000 1-vectors 2,000 GB/s 1.25× 100%"));
  CHECK_THAT(words,
             ContainsSubstring("1-vectors 2,000 GB/s 500.0 us 0.1% 1.25× 100% "
                               "2-broken Not timed. y[3] is &#60;wrong&#62;. "
                               "Peer: CUB DeviceTransform 1,600 GB/s 625.0 us 0.1% 1.00× 80%"));
  CHECK_THAT(words, ContainsSubstring("wait for the host: transpose."));
}

TEST_CASE("a peer that a script timed stands beside the ladder of the same GPU") {
  const User user;
  const auto scripted = [](const SampleRun& run) {
    std::string text = bench_json(run);
    return text.insert(text.find("\"lab\""), R"("scripted_peer": "PyTorch 2.11", )");
  };
  user.save("bench/softmax.json", bench_json({"softmax", {{"solution", 500}}}));
  user.save("bench/softmax.pytorch.json", scripted({"softmax", {{"pytorch", 1000}}}));
  user.save("bench/saxpy.json", bench_json({"saxpy", {{"solution", 800}, {"vendor", 400}}}));
  user.save("bench/saxpy.pytorch.json",
            scripted({.lab = "saxpy", .times = {{"pytorch", 250}}, .gpu = "Other GPU"}));
  const std::string words = words_of_report(user, "bench");
  CHECK_THAT(words, ContainsSubstring("softmax n = 1,000 solution 2,000 GB/s 2.00× 100%"));
  CHECK_THAT(words, ContainsSubstring("2.00× 100% Peer: PyTorch 2.11, timed by a script "
                                      "1,000 GB/s 1.000 ms 0.1% 1.00× 50%"));
  CHECK_THAT(words, !ContainsSubstring("125% Peer: PyTorch"));
}

TEST_CASE("a report gives a lab's own rate, where it has one") {
  const User user;
  std::string results = bench_json({"generate", {{"solution", 500}}});
  user.save("bench/generate.json",
            results.insert(results.find("\"label\""), R"("items_per_second": 1356, )"));
  CHECK_THAT(words_of_report(user, "bench"), ContainsSubstring("solution 1,356 tokens/s 500.0 us"));
}

TEST_CASE("a report keeps the results of two GPUs apart") {
  const User user;
  user.save("bench/saxpy.json", bench_json({"saxpy", {{"solution", 1000}}}));
  user.save("bench/scan.json",
            bench_json({.lab = "scan", .times = {{"solution", 1000}}, .gpu = "Other GPU"}));
  CHECK_THAT(words_of_report(user, "bench"),
             ContainsSubstring("Test GPU Copy") && ContainsSubstring("Other GPU Copy"));
}

TEST_CASE("a report of grades never shows a missing score as zero") {
  const User user;
  save_sample_class(user.folder());
  const std::string words = words_of_report(user, "grades");
  CHECK_THAT(words,
             ContainsSubstring("Students 4 Labs graded 2 Mean score 56% For you to decide 1"));
  CHECK_THAT(words, ContainsSubstring("Di reduce The disk was full."));
  CHECK_THAT(words, ContainsSubstring("Student saxpy reduce Points"));
  CHECK_THAT(words,
             ContainsSubstring(
                 "Ada ✓ 100 ✓ 100 200 Bo – ✗ 0 0 Di ✓ 82.35 late ? 82.35 + ? Passed, of 4 2 1"));
  CHECK_THAT(words,
             ContainsSubstring("wrong-value 2 The output differs from the reference. race 1"));
}

TEST_CASE("a report of workspaces says who is stuck, and drops nobody") {
  const User user;
  save_sample_class(user.folder());
  user.save("homes/ada/warpcamp/benchmarks/saxpy.json",
            bench_json({"saxpy", {{"solution", 1000}}}));
  const std::string words = words_of_report(user, "homes");
  CHECK_THAT(words, ContainsSubstring("Students 5 Labs begun 2 Stuck 1 Without a record 2"));
  CHECK_THAT(words, ContainsSubstring(
                        "Commonest finding bo saxpy 12 2 2026-01-31 09:30 out-of-bounds Without"));
  CHECK_THAT(words,
             ContainsSubstring("ada ✓ 9 ✗ 4 1 bo ✗ 12 – 0 cut-short – – ? never-began – – ?"));
  CHECK_THAT(words, ContainsSubstring("progress.json is damaged"));
  CHECK_THAT(words,
             ContainsSubstring("out-of-bounds 3 An access outside an array. compile-error 1"));
  CHECK_THAT(words, !ContainsSubstring("Test GPU"));
  CHECK_THAT(words_of_report(user, "homes/bo/warpcamp/work"),
             ContainsSubstring("Students 1 Labs begun 1 Stuck 1"));
}

TEST_CASE("a report replaces an earlier one, and nothing else") {
  const User user;
  save_sample_class(user.folder());
  CHECK(user.run({"report", "grades"}).status == 0);
  CHECK(user.run({"report", "grades"}).status == 0);
  const fs::path own = user.save("bench/report.html", "mine");
  CHECK(user.run({"report", "bench"}).status == 2);
  CHECK(read_file(own) == "mine");
  CHECK(user.run({"report", "bench", "--out", "pages/speed.html"}).status == 0);
  CHECK(fs::exists(user.folder() / "pages/speed.html"));
}

TEST_CASE("a report refuses a folder with nothing in it, or with damaged grades") {
  const User user;
  CHECK(user.run({"report", "absent"}).status == 2);
  CHECK_THAT(user.run({"report", "."}).err, ContainsSubstring("nothing to report"));
  user.save("saxpy/grades.json", "{");
  const Printed printed = user.run({"report", "."});
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring("saxpy/grades.json"));
  CHECK_FALSE(fs::exists(user.folder() / "report.html"));
}

}  // namespace warpcamp::test
