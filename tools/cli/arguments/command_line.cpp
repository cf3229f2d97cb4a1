#include "cli/arguments/command_line.hpp"

#include <algorithm>

#include "engine/build/build_config.hpp"

namespace warpcamp::cli {

CommandLine::CommandLine() {
  app_.set_version_flag("--version", build_config::version);
  app_.add_option("--workspace", options_.workspace, "The folder with your files and progress")
      ->envname("WARPCAMP_WORKSPACE")
      ->type_name("DIR");
  app_.add_option("--course", options_.course, "A further course, with labs of your own")
      ->envname("WARPCAMP_COURSE")
      ->type_name("DIR");
  app_.require_subcommand(0, 1);
  app_.fallthrough();
}

CLI::App& CommandLine::add(const char* name, const char* description, Handler handler) {
  return *app_.add_subcommand(name, description)->callback([this, chosen = std::move(handler)] {
    handler_ = chosen;
  });
}

void CommandLine::add_json(CLI::App& command) {
  command.add_flag("--json", options_.json, "Print only JSON");
}

void CommandLine::add_seed(CLI::App& command) {
  command.add_option("--seed", options_.seed, "Replay the inputs of an earlier run")
      ->check(CLI::NonNegativeNumber.description(""));
}

void CommandLine::add_memory(CLI::App& command) {
  command
      .add_option(
          "--memory", options_.memory_mb,
          "MB of host memory for your code, or its compiler; a third of what is free by default")
      ->check(CLI::Range(64, 1 << 24).description(""))
      ->type_name("MB");
}

void CommandLine::add_device(CLI::App& command) {
  const auto choose = [this](const std::string& name) {
    options_.device = name == "gpu"   ? DeviceChoice::gpu
                      : name == "sim" ? DeviceChoice::simulator
                                      : DeviceChoice::automatic;
  };
  command
      .add_option_function<std::string>("--device", choose,
                                        "Where to run; auto takes a GPU if there is one")
      ->check(CLI::IsMember({"auto", "gpu", "sim"}));
}

int CommandLine::run(int argc, char** argv) {
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  if (dashes != argv + argc) options_.passed_on.assign(dashes + 1, argv + argc);
  try {
    app_.parse(static_cast<int>(dashes - argv), argv);
    return static_cast<int>(handler_(options_));
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? 0 : static_cast<int>(Status::bad_usage);
  } catch (const Refusal& refusal) {
    print_refusal(refusal.what(), options_);
    return static_cast<int>(refusal.status);
  } catch (const std::exception& error) {
    print_refusal(error.what(), options_);
    return static_cast<int>(Status::unchecked);
  }
}

}  // namespace warpcamp::cli
