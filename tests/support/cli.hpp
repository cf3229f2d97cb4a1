// Runs the real command line, as a user would, in a folder and a workspace of its own.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "support/course.hpp"

namespace warpcamp::test {

namespace fs = std::filesystem;

fs::path cli_program();

struct Printed {
  int status = 0;
  std::string out;
  std::string err;

  nlohmann::json json() const;
};

class User {
 public:
  Printed run(const std::vector<std::string>& arguments) const;

  /// Writes a file under folder(), and gives its path.
  fs::path save(const fs::path& name, const std::string& content) const;

  const fs::path& folder() const { return home_.path(); }
  fs::path workspace() const { return folder() / "my work é"; }

  std::map<std::string, std::string> environment;

 private:
  TemporaryFolder home_;
};

/// Skips the current test if there is neither a GPU nor the simulator.
void need_a_device();

}  // namespace warpcamp::test
