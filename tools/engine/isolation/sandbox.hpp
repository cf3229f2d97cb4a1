// Where a submission is compiled and run: no network, and no files but the toolchain, the lab's
// header and its own.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/course/lab.hpp"
#include "engine/isolation/mounts.hpp"
#include "engine/isolation/warden.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp {

/// One use of the sandbox.
class Cell {
 public:
  /// `subject` starts the sentence that tells of a limit.
  Cell(Warrant warrant, std::string subject);

  /// What goes in front of a command.
  const std::vector<std::string>& wrapper() const { return wrapper_; }

  /// Once a command has ended: a finding if it passed a limit, or why it is unchecked if the
  /// sandbox failed it. Either overrules whatever the command itself seemed to do.
  std::optional<Outcome> intervention() const;

 private:
  std::unique_ptr<TemporaryFolder> reports_ = std::make_unique<TemporaryFolder>();
  std::string subject_;
  std::vector<std::string> wrapper_;
};

class Sandbox {
 public:
  /// `secrets` stay out of sight even if they lie inside /usr or the toolchain. If not `isolated`,
  /// only the limits hold. Throws a Refusal if it is, and bubblewrap is missing or cannot run.
  Sandbox(const Lab& lab, const Limits& limits, const std::vector<fs::path>& secrets,
          bool isolated);

  /// Stands in for the lab's folder, and has only the headers that a student's file may include.
  fs::path lab_headers() const { return headers_.path() / "this.lab"; }

  double patience() const { return limits_.patience; }

  /// Commands start in `build_folder`, and can write to it.
  Cell for_compiler(const fs::path& build_folder, const std::vector<fs::path>& inputs) const;

  Cell for_worker(const fs::path& worker, const std::vector<fs::path>& module_folders,
                  bool on_gpu) const;

 private:
  void show_toolchain();
  void require_bubblewrap();
  Warrant warrant_for(const Mounts& mounts, const fs::path& start, bool on_gpu) const;

  Limits limits_;
  TemporaryFolder headers_;
  Mounts mounts_;
  std::map<std::string, std::string> environment_;
  std::optional<fs::path> bubblewrap_;
};

/// What to do about a bubblewrap that does not start.
std::string sandbox_advice(const fs::path& bubblewrap, bool apparmor_restricts);

}  // namespace warpcamp
