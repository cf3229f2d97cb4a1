#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/build_config.hpp"
#include "cli/commands/commands.hpp"
#include "cli/report_json.hpp"
#include "cli/terminal.hpp"
#include "common/process.hpp"

namespace warpcamp::cli {
namespace {

using Handler = Status (*)(const Options&);

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", build_config::version);
    app_.add_option("--workspace", options_.workspace, "The folder with your files and progress")
        ->envname("WARPCAMP_WORKSPACE")
        ->type_name("DIR");
    app_.require_subcommand(0, 1);
    app_.fallthrough();
    add_student_commands();
    add_instructor_commands();
    add_contributor_commands();
  }

  int run(int argc, char** argv) {
    char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) options_.passed_on.assign(dashes + 1, argv + argc);
    try {
      app_.parse(static_cast<int>(dashes - argv), argv);
      return static_cast<int>(handler_(options_));
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : static_cast<int>(Status::bad_usage);
    } catch (const Refusal& refusal) {
      return refuse(refusal.status, refusal.what());
    } catch (const std::exception& error) {
      return refuse(Status::unchecked, error.what());
    }
  }

 private:
  int refuse(Status status, const std::string& message) const {
    std::fflush(stdout);
    fmt::print(stderr, "{}\n", printable(message));
    if (options_.json) print_json({{"error", message}});
    return static_cast<int>(status);
  }

  CLI::App& add(const char* name, const char* description, Handler handler) {
    return *app_.add_subcommand(name, description)->callback([this, handler] { handler_ = handler; });
  }

  void add_json(CLI::App& command) { command.add_flag("--json", options_.json, "Print only JSON"); }

  void add_seed(CLI::App& command) {
    command.add_option("--seed", options_.seed, "Replay the inputs of an earlier run")->check(CLI::NonNegativeNumber);
  }

  void add_device(CLI::App& command) {
    const auto choose = [this](const std::string& name) {
      options_.device = name == "gpu" ? DeviceChoice::gpu : name == "sim" ? DeviceChoice::simulator : DeviceChoice::automatic;
    };
    command.add_option_function<std::string>("--device", choose, "Where to run; auto takes a GPU if there is one")
        ->check(CLI::IsMember({"auto", "gpu", "sim"}));
  }

  void add_student_commands() {
    add_json(add("list", "Show the labs", list_command));

    auto& check = add("check", "Build your file, check it, and explain what is wrong", check_command);
    check.add_option("LAB", options_.lab);
    auto* file = check.add_option("--file", options_.file, "Check this file instead of the workspace's");
    auto* solution = check.add_flag("--solution", options_.solution, "Check the lab's solution")->excludes(file);
    check.add_flag("--starter", options_.starter, "Check the lab's starter")->excludes(file)->excludes(solution);
    check.add_flag("--thorough", options_.thorough, "On a GPU, add the cases past 2^31 elements");
    check.add_option("--input", options_.input, "Your own data, for labs that read a file");
    add_device(check);
    add_seed(check);
    add_json(check);

    auto& run = add("run", "Build and run any CUDA program; its arguments follow --", run_command);
    run.add_option("FILE", options_.file)->required();
    add_device(run);
  }

  void add_instructor_commands() {
    auto& bench = add("bench", "Time the ladders beside their peers; Google Benchmark's flags follow --", bench_command);
    bench.add_option("LAB", options_.labs);
    bench.add_option("--out", options_.out, "Where to write Google Benchmark's JSON")->type_name("DIR");
    add_seed(bench);
    add_json(bench);
  }

  void add_contributor_commands() {
    add("new", "Start a lab from the template", new_command).add_option("NAME", options_.lab, "TRACK/NAME")->required();

    auto& verify = add("verify", "Prove that a lab, or every lab, is whole", verify_command);
    verify.add_option("LAB", options_.lab);
    verify.add_flag("--sanitize", options_.sanitize, "Also run the ladder under compute-sanitizer");
    add_device(verify);
    add_seed(verify);

    add("test", "Run the test suite; CTest's flags follow --", test_command)
        .add_flag("--all", options_.all, "Include every lab, and the slow tests");
  }

  CLI::App app_{"Warpcamp: a CUDA bootcamp that checks your work.", "warpcamp"};
  Options options_;
  Handler handler_ = list_command;
};

}  // namespace
}  // namespace warpcamp::cli

int main(int argc, char** argv) {
  warpcamp::forward_interrupts();
  return warpcamp::cli::CommandLine().run(argc, argv);
}
