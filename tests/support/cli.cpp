#include "support/cli.hpp"

#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>

#include "common/process.hpp"
#include "engine/build/installation.hpp"
#include "engine/check/check.hpp"

namespace warpcamp::test {

fs::path cli_program() { return WARPCAMP_CLI; }

nlohmann::json Printed::json() const { return nlohmann::json::parse(out); }

Printed User::run(const std::vector<std::string>& arguments) const {
  const MemoryFile out;
  // The shell only parts the two streams; the arguments reach the program as they are.
  Command command{.arguments = {"sh", "-c", R"(exec "$@" >&3 3>&-)", "sh", cli_program()},
                  .environment = environment,
                  .folder = folder(),
                  .descriptors = {out.descriptor()}};
  command.environment.try_emplace("WARPCAMP_WORKSPACE", workspace());
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  const Exit exit = warpcamp::run(command);
  Printed printed{exit.status, out.text(), exit.output};
  if (exit.signal != 0)
    FAIL("warpcamp was killed by signal " << exit.signal << ". " << exit.output);
  UNSCOPED_INFO(printed.out << printed.err);
  return printed;
}

fs::path User::save(const fs::path& name, const std::string& content) const {
  write_file(folder() / name, content);
  return folder() / name;
}

void need_a_device() {
  if (!has_simulator() && !choose_devices(DeviceChoice::gpu).gpu) {
    SKIP("There is no GPU, and this build has no simulator.");
  }
}

}  // namespace warpcamp::test
