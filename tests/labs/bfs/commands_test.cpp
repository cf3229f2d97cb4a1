// bfs through the real command line: the user's own graph, the warnings and the estimate.
#include <catch2/catch_test_macros.hpp>

#include "common/text.hpp"
#include "labs/input_files.hpp"
#include "labs/passing_report.hpp"

namespace warpcamp::test {

TEST_CASE("bfs searches a public graph") {
  need_a_device();
  const auto karate = passing_report(User(), "bfs", public_file("karate.mtx")).at("results");
  CHECK(karate == nlohmann::json{{"edges", 156}, {"reached", 34}, {"depth", 3}});
}

TEST_CASE("bfs follows a general file's entries from row to column, and checks what it is given") {
  need_a_device();
  const User user;
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  const fs::path path = user.save("path.mtx", banner + "5 5 4\n1 2 7\n2 3 0\n3 4 -1\n4 5 1\n");
  const auto check = [&](const fs::path& file, const std::string& source) {
    return user.run(
        {"check", "bfs", "--solution", "--json", "--input", file, "--set", "source=" + source});
  };
  CHECK(check(path, "1").json().at("results") ==
        nlohmann::json{{"edges", 4}, {"reached", 4}, {"depth", 3}});

  const auto refuses = [](const Printed& printed, const char* words) {
    return printed.status == 2 && contains(printed.out + printed.err, words);
  };
  CHECK(refuses(check(path, "5"), "has no vertex 5"));
  CHECK(refuses(check(user.save("wide.mtx", banner + "2 3 1\n1 3 1\n"), "0"), "is 2 by 3"));
}

TEST_CASE("bfs warns once of each race in the starter, and declines to estimate a search") {
  need_a_device();
  const User user;
  const auto warnings = [&](const char* file) {
    return user.run({"check", "bfs", file, "--json", "--seed", "7"}).json().at("warnings").size();
  };
  CHECK(warnings("--starter") == 2);  // The store races with each of the two loads.
  CHECK(warnings("--solution") == 0);
  const Printed estimated = user.run({"estimate", "bfs", "--solution"});
  CHECK(estimated.status == 3);
  CHECK(contains(estimated.out + estimated.err, "Each level's work"));
}

}  // namespace warpcamp::test
