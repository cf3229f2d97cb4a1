#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/lab.hpp"
#include "support/cli.hpp"

namespace warpcamp::test {

TEST_CASE("doctor launches a kernel, and its report can be read elsewhere", "[slow]") {
  need_a_device();
  const User user;
  const Printed printed = user.run({"doctor", "--json"});
  REQUIRE(printed.status == 0);
  const auto report = printed.json();
  CHECK(report["machine"]["simulator_launch"]["worked"] == has_simulator());
  CHECK(report["machine"]["cuda_version"] == toolchain().cuda_version);
  std::size_t labs_and_ways = 0;
  for (const Lab& lab : course_labs()) labs_and_ways += 1 + lab.ways.size();
  CHECK(report["labs"].size() == labs_and_ways);
  CHECK_FALSE(report["labs"][0]["devices"].empty());
  CHECK(fs::is_empty(user.folder()));

  const fs::path sent = user.save("sent.json", "\xEF\xBB\xBF" + printed.out + "\r\n");
  CHECK(user.run({"doctor", "--from", sent, "--json"}).json() == report);
  CHECK(contains(user.run({"doctor", "--from", sent}).out, "gave the right answer"));
  const bool has_gpu = report["machine"]["gpu_launch"]["worked"];
  CHECK(user.run({"doctor", "--from", sent, "--device", "gpu"}).status == (has_gpu ? 0 : 3));
}

TEST_CASE("doctor sees the real stub library, and a compiler that nvcc refuses", "[slow]") {
  const fs::path stub = toolchain().cuda_libraries / "stubs/libcuda.so";
  if (!fs::exists(stub)) SKIP("This toolkit has no stub library.");
  User user;
  fs::create_symlink(stub, user.folder() / "libcuda.so.1");
  user.environment = {{"LD_LIBRARY_PATH", user.folder()},
                      {"NVCC_APPEND_FLAGS", "-U__GNUC__ -D__GNUC__=99"}};
  const Printed printed = user.run({"doctor", "--json"});
  CHECK(printed.status == 3);
  const auto problems = printed.json()["problems"];
  CHECK(problems.at(0)["id"] == "stub-library");
  if (has_simulator()) CHECK(problems.at(1)["id"] == "host-compiler-too-new");
}

TEST_CASE("doctor refuses a file that is no report") {
  const User user;
  for (const char* text : {"", "[]", "This machine", R"({"format": 2, "machine": {}})",
                           R"({"format": 1, "machine": 7})", "\xFF\xFE{",
                           R"({"format": 1, "machine": {"capability": "7.5"}})"}) {
    const Printed printed = user.run({"doctor", "--from", user.save("sent.json", text)});
    CHECK(printed.status == 2);
    CHECK(contains(printed.err, "sent.json is not what"));
  }
}

TEST_CASE("the table of labs and devices is current") {
  const std::string table = User().run({"doctor", "--table"}).out;
  INFO("Run: ./warpcamp doctor --table > docs/devices.md");
  // Adding a lab edits no file, so the page may lack its row. It may not say anything untrue.
  const auto lines = split_lines(read_file(course_folder() / "docs/devices.md"));
  CHECK(contains(join(lines, "\n"), "saxpy"));
  for (const std::string& line : lines) {
    CAPTURE(line);
    CHECK(contains(table, line));
  }
}

TEST_CASE("an installed copy finds a toolkit of its own major version") {
  const User user;
  for (const char* name : {"bin/nvcc", "bin/g++", "bin/nm"}) {
    const fs::path program = user.save(name, "#!/bin/sh\necho 'release 77.2, V77.2.5'\n");
    fs::permissions(program, fs::perms::owner_all);
  }
  user.save("lib64/libcudart.so", "");

  const Toolchain found =
      find_toolchain({.nvcc = "/gone", .cuda_version = "77.0.1"}, user.folder());
  CHECK(found.nvcc == user.folder() / "bin/nvcc");
  CHECK(found.host_compiler == user.folder() / "bin/g++");
  CHECK(found.cuda_libraries == fs::canonical(user.folder() / "lib64"));
  CHECK(found.cuda_version == "77.2.5");
  Toolchain elsewhere = found;
  elsewhere.cuda_libraries = "/gone";
  CHECK(find_toolchain(elsewhere, user.folder()).cuda_libraries == found.cuda_libraries);
  CHECK_THROWS(find_toolchain({.nvcc = "/gone", .cuda_version = "76.0.1"}, user.folder()));
}

}  // namespace warpcamp::test
