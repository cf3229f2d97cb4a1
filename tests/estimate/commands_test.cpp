#include <catch2/catch_approx.hpp>

#include "cli/saxpy_file.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/check/gpu_model.hpp"

namespace warpcamp::test {
namespace {

TEST_CASE("a file stands beside its last version, the ladder and the peer") {
  const User user;
  const auto estimate = [&](const std::string& source) {
    user.save(user.workspace() / "saxpy.cu", source);
    return user.run({"estimate", "saxpy", "--json"}).json();
  };
  const auto first =
      estimate(read_file(course_folder() / "tests/estimate/seen/saxpy/chunk-per-thread.cu"));
  const auto second = estimate(saxpy_file());
  CHECK(second.at("format") == 1);
  CHECK(second.at("model") == "h200");
  CHECK(second.at("limit") == "dram");
  CHECK(second.at("seconds") < first.at("seconds"));
  const auto& kernel = second.at("kernels").at(0);
  CHECK(kernel.at("name") == "kernel");
  CHECK(kernel.at("registers") > 0);
  CHECK(kernel.at("spill_bytes") == 0);
  CHECK(kernel.at("occupancy") == 1);
  CHECK(kernel.at("occupancy_limit").get<std::string>().empty());
  CHECK(kernel.at("dram_bytes") == Catch::Approx(12.0 * (1 << 25)).epsilon(0.01));
  CHECK(kernel.at("lines").at(0).at("line") == 5);

  const auto& beside = second.at("beside");
  REQUIRE(beside.size() == 4);
  CHECK(beside[0] == nlohmann::json{{"name", "your last version"},
                                    {"seconds", first.at("seconds")},
                                    {"measured", false}});
  CHECK(beside[1].at("name") == "solution");
  CHECK(beside[2].at("name") == find_lab("saxpy").rungs().back().name);
  CHECK(beside[2].at("measured") == true);
  CHECK(beside[3].at("measured") == true);
  CHECK(estimate(saxpy_file()) == second);
  CHECK(user.run({"estimate", "saxpy", "--json", "--model", "H100"}).json().at("seconds") >
        second.at("seconds"));
}

TEST_CASE("another course's lab is given none of our recorded times") {
  Lab lab = find_lab("saxpy");
  const GpuModel model = read_model("h200");
  CHECK(model.recorded_seconds(lab, "vendor"));
  lab.course = "theirs";
  CHECK_FALSE(model.recorded_seconds(lab, "vendor"));
}

TEST_CASE("wrong code gets no estimate") {
  const User user;
  const Printed printed = user.run({"estimate", "saxpy"});
  CHECK(printed.status == 1);
  CHECK(contains(printed.out, "FAIL saxpy"));
  CHECK_FALSE(contains(printed.out, "ESTIMATE"));
}

TEST_CASE("a passing check ends with an estimate, which meets no goal") {
  const User user;
  const std::string out = user.run({"check", "saxpy", "--solution", "--device", "sim"}).out;
  CHECK(out.find("[ ] fast") < out.find("Estimate, not a measurement: about"));
  CHECK(contains(out, "Estimate, not a measurement: about"));
  const auto report =
      user.run({"check", "saxpy", "--solution", "--device", "sim", "--json"}).json();
  for (const auto& goal : report.at("goals"))
    CHECK(goal.at("met").is_null() == (goal.at("name") == "fast"));
}

TEST_CASE("a model's file is used, or refused with the reason") {
  User user;
  auto model =
      nlohmann::json::parse(read_file(course_folder() / "tools/estimate/models/h200.json"));
  const auto estimate = [&](const std::string& text) {
    return user.run(
        {"estimate", "saxpy", "--solution", "--json", "--model", user.save("our gpu.json", text)});
  };
  const double usual = estimate("\xEF\xBB\xBF" + model.dump()).json().at("seconds");
  model["gpu"] = "Half an H200";
  for (const char* name : {"dram_read_seconds", "dram_write_seconds", "dram_copy_seconds"})
    model["figures"][name] = 2 * model["figures"][name].get<double>();
  const auto halved = estimate(model.dump()).json();
  CHECK(halved.at("model") == "our gpu");
  CHECK(halved.at("seconds") > 1.6 * usual);
  CHECK(halved.at("beside").size() == 2);

  const auto is_refused = [&](const std::string& text, const char* words) {
    const Printed printed = estimate(text);
    return printed.status == 2 && contains(printed.err, words);
  };
  model["figures"]["clock_hz"] = 1980;
  CHECK(is_refused(model.dump(), "clock_hz is 1980"));
  model["figures"].erase("clock_hz");
  CHECK(is_refused(model.dump(), "lacks the figure clock_hz"));
  CHECK(is_refused("{", "is not a model"));
  CHECK(contains(user.run({"estimate", "saxpy", "--model", "a100"}).err, "Choose h100, h200"));
}

TEST_CASE("events in a program time the estimate, and its results stay as they are") {
  const User user;
  const fs::path file = user.save("timed.cu", R"(#include <cstdio>
    __device__ int launches;
    __global__ void work(float* x, int rounds) {
      float v = x[blockIdx.x * 256 + threadIdx.x];
      for (int i = 0; i < rounds; ++i) v += 1;
      x[blockIdx.x * 256 + threadIdx.x] = v;
      if (blockIdx.x + threadIdx.x == 0) ++launches;
    }
    int main() {
      float* x; cudaMallocManaged(&x, 4 * 256 * 4);
      for (int i = 0; i < 1024; ++i) x[i] = 0;
      cudaEvent_t events[3];
      for (auto& event : events) cudaEventCreate(&event);
      cudaEventRecord(events[0]); work<<<4, 256>>>(x, 10000);
      cudaEventRecord(events[1]); work<<<4, 256>>>(x, 40000);
      cudaEventRecord(events[2]); cudaDeviceSynchronize();
      float first, second, sum = 0; int count;
      cudaEventElapsedTime(&first, events[0], events[1]);
      cudaEventElapsedTime(&second, events[1], events[2]);
      cudaMemcpyFromSymbol(&count, launches, 4);
      for (int i = 0; i < 1024; ++i) sum += x[i] == 50000;
      std::printf("[%g, %g, %g, %d]", first, second, sum, count);
      cudaFree(x);
    })");
  const auto checked = user.run({"run", file, "--device", "sim"}).json();
  CHECK(checked[2] == 1024);
  CHECK(checked[3] == 2);
  // Each addition waits about 4.5 cycles for the one before, at 1.98 GHz.
  CHECK(checked[1] == Catch::Approx(40000 * 4.5 / 1.98e6).epsilon(0.6));
  CHECK(checked[1] > 2.5 * checked[0].get<double>());
  CHECK(user.run({"run", file, "--device", "sim", "--fast"}).json() == checked);
}

TEST_CASE("a grade rests on an estimate only if the rubric names a model") {
  const User user;
  user.save("class/quick/saxpy.cu", saxpy_file());
  user.save("class/slow/saxpy.cu",
            read_file(course_folder() / "tests/estimate/seen/saxpy/eight-thread-blocks.cu"));
  const auto grade = [&](const std::string& more) {
    const fs::path rubric =
        user.save("rubric.json",
                  R"({"correct": 60, "goals": {}, "speed": {"points": 40, "from": 0.2, "to": 0.5)" +
                      more + "}}");
    const Printed printed = user.run({"grade", "saxpy", "--submissions", "class", "--out", "out",
                                      "--device", "sim", "--rubric", rubric});
    if (printed.status == 3) SKIP(printed.err);
    std::vector<std::string> scores;
    for (const std::string& row : split_lines(read_file(user.folder() / "out/grades.csv")))
      scores.push_back(contains(row, ",100,100") ? "100" : contains(row, ",60,100") ? "60" : row);
    return join({scores.begin() + 1, scores.end()}, " ");
  };
  CHECK(grade("") == "100 100");
  CHECK(grade(R"(, "model": "h200")") == "100 60");
  CHECK(grade("") == "100 100");
}

}  // namespace
}  // namespace warpcamp::test
