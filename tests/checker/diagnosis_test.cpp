// Patterns of wrong output that the labs' known mistakes do not already show.
#include "checker/diagnosis.hpp"

#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <numeric>

#include "checker/faults.hpp"
#include "checker/judge.hpp"

namespace warpcamp::harness {
namespace {

using Catch::Matchers::ContainsSubstring;

const float poison = std::bit_cast<float>(0xCBCBCBCBU);

/// Diagnoses an output in which `spoil` has changed the right answer, 1, 2, 3...
Finding finding_for(const Shape& shape, const std::function<float(std::size_t, float)>& spoil) {
  const Argument argument = output<float>("y", shape);
  std::vector<float> expected(argument.size());
  std::iota(expected.begin(), expected.end(), 1.0F);
  std::vector<float> actual = expected;
  for (std::size_t i = 0; i < actual.size(); ++i) actual[i] = spoil(i, actual[i]);
  const Output result{argument, reinterpret_cast<std::byte*>(actual.data()),
                      reinterpret_cast<std::byte*>(expected.data()), nullptr, 0xCB};
  return diagnose(result, find_mismatch(result),
                  {.launches = {{{3, 1, 1}, {256, 1, 1}}}, .launched_kernel = true});
}

TEST_CASE("an expendable array may be left holding anything, and counts as no output") {
  const Argument argument =
      in_out<float>("work", {2}, [](std::size_t i) { return i; }).expendable();
  const float before[] = {0, 1};
  const float after[] = {NAN, 7};
  const Output result{argument, reinterpret_cast<const std::byte*>(after),
                      reinterpret_cast<const std::byte*>(before), nullptr, 0xCB};
  CHECK(find_mismatch(result).wrong.count == 0);
  CHECK(used_size(result) == 0);
}

TEST_CASE("a missing last block is counted and explained") {
  const auto finding =
      finding_for({1000}, [](std::size_t i, float y) { return i < 768 ? y : poison; });
  CHECK(finding.kind == Kind::unwritten_output);
  CHECK(finding.message == "y[768..999] were never written: 232 of 1,000.");
  CHECK(finding.advice == "1,000 is not a multiple of 256. Is the block count rounded down?");
}

TEST_CASE("the grid is not blamed for a last part that the kernel did write") {
  const auto cleared = [](std::size_t i, float y) { return i < 768 ? y : 0; };
  CHECK_THAT(finding_for({1000}, cleared).advice, ContainsSubstring("rounded down"));
  const auto shifted = [](std::size_t i, float y) { return i < 768 ? y : y + 5; };
  CHECK(finding_for({1000}, shifted).advice.empty());
}

TEST_CASE("too few warps are blamed, unless a size in the wrong unit fits as well") {
  const auto first_24 = [](std::size_t i, float y) { return i < 24 ? y : poison; };
  CHECK_THAT(finding_for({50}, first_24).advice, ContainsSubstring("24 warps for 50 elements"));
  CHECK_THAT(finding_for({96}, first_24).advice, ContainsSubstring("sizeof"));
}

TEST_CASE("a size in the wrong unit is blamed only if the bytes fit it") {
  const auto quarter = [](std::size_t i, float y) { return i < 25 ? y : poison; };
  CHECK_THAT(finding_for({100}, quarter).advice, ContainsSubstring("sizeof"));
  CHECK(finding_for({101}, quarter).advice.empty());
}

TEST_CASE("one wrong element in a million is found, with no pattern made up for it") {
  const auto finding =
      finding_for({1'000'000}, [](std::size_t i, float y) { return i == 654'321 ? 0 : y; });
  CHECK(finding.message ==
        "y[654321] is 0, but should be 654322. 1 of 1,000,000 elements is wrong.");
  CHECK(finding.advice.empty());
}

TEST_CASE("an output that repeats its first block is recognised") {
  const auto finding =
      finding_for({768}, [](std::size_t i, float) { return static_cast<float>(i % 256 + 1); });
  CHECK_THAT(finding.advice, ContainsSubstring("Every block did the same part"));
}

TEST_CASE("overflow to NaN is named") {
  const auto finding = finding_for({10}, [](std::size_t i, float y) { return i == 4 ? NAN : y; });
  CHECK_THAT(finding.advice, ContainsSubstring("overflow"));
}

TEST_CASE("errors on the border are explained and drawn") {
  const auto finding =
      finding_for({5, 6}, [](std::size_t i, float y) { return i < 6 || i % 6 == 0 ? 0 : y; });
  CHECK_THAT(finding.advice, ContainsSubstring("within 1 element of the border"));
  CHECK(finding.picture.ends_with("\n######\n#.....\n#.....\n#.....\n#....."));
}

TEST_CASE("errors where tiles meet point at the halo") {
  const auto finding =
      finding_for({64, 64}, [](std::size_t i, float y) { return i % 16 == 0 ? 0 : y; });
  CHECK_THAT(finding.advice, ContainsSubstring("seams of tiles of 16"));
}

TEST_CASE("a kind of input that alone fails is named") {
  const Case mixed{{33}};
  const Case negative{{33}, Scale::tiny, "all negative"};
  const auto summary = summarize_cases(
      {{&mixed, "n = 33", {}}, {&negative, "n = 33, all negative", {{.kind = Kind::wrong_value}}}});
  REQUIRE(summary.size() == 1);
  CHECK(summary[0].test_case == "n = 33, all negative");
  CHECK_THAT(summary[0].advice, ContainsSubstring("Only the cases called \"all negative\" fail"));
}

TEST_CASE("a mistake is named only if the largest failing case shows it too") {
  const Case one{{1}};
  const Case three{{3}};
  const CaseResult small{
      &one, "n = 1", {{.kind = Kind::wrong_value, .mistake = "It lacks 1 term."}}};
  const CaseResult alike{
      &three, "n = 3", {{.kind = Kind::wrong_value, .mistake = "It lacks 3 terms."}}};
  const CaseResult unlike{&three, "n = 3", {{.kind = Kind::wrong_value}}};
  CHECK(summarize_cases({small, alike}).at(0).advice == "It lacks 1 term.");
  CHECK(summarize_cases({small, unlike}).at(0).advice.empty());
}

TEST_CASE("a failure on a second call is put down to kept state only as a last resort") {
  const Case one{{1}};
  const Case three{{3}};
  const CaseResult lucky{&one, "n = 1", {{.kind = Kind::wrong_value}}, true};
  const CaseResult explained{&three, "n = 3", {{.kind = Kind::wrong_value, .advice = "The mask."}}};
  CHECK_THAT(summarize_cases({lucky}).at(0).advice, ContainsSubstring("first call was right"));
  CHECK(summarize_cases({lucky, explained}).at(0).advice.ends_with("The mask."));
}

TEST_CASE("a bare invalid value is traced to the limit that a launch broke") {
  const auto message_for = [](const Launch& launch) {
    return find_faults({.error = {cudaErrorInvalidValue, "invalid argument"}, .launches = {launch}})
        .at(0)
        .message;
  };
  CHECK_THAT(message_for({{1, 70'000, 1}, {32, 1, 1}}),
             ContainsSubstring("65,535, and this has 70,000"));
  CHECK_THAT(message_for({{1, 1, 1}, {64, 32, 1}}),
             ContainsSubstring("1,024 threads, and this has 2,048"));
  CHECK_THAT(message_for({{1, 1, 1}, {32, 1, 1}, 65'536}), ContainsSubstring("asks for 65,536"));
  CHECK(message_for({{1, 1, 1}, {32, 1, 1}}) == "A CUDA call failed: invalid argument.");
}

}  // namespace
}  // namespace warpcamp::harness
