#include <unistd.h>

#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "engine/build/build_config.hpp"
#include "engine/build/installation.hpp"
#include "web/settings.hpp"

namespace warpcamp::cli {

Status serve_command(const Options& options, const ServeOptions& own) {
  if (!build_config::has_page) {
    throw inability(
        "The page needs cpp-httplib, cmark-gfm and CodeMirror 5, and this build lacks one. Install "
        "micromamba, or Debian's libcpp-httplib-dev, libcmark-gfm-extensions-dev and "
        "libjs-codemirror. Then delete build/, and run this again.");
  }
  ensure_built({"warpcamp_serve"}, terminal_control());
  const std::string program = command_line_program().replace_filename("warpcamp-serve");
  const std::string settings =
      nlohmann::json(web::Settings{options.workspace, options.course, options.device,
                                   options.memory_mb, own.port.value_or(web::usual_port),
                                   own.is_in_container})
          .dump();
  check_system(execl(program.c_str(), program.c_str(), settings.c_str(), nullptr),
               "Cannot start the server");
  return Status::unchecked;
}

}  // namespace warpcamp::cli
