#include "engine/isolation/sandbox.hpp"

#include <fmt/format.h>

#include <fstream>
#include "common/process.hpp"
#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/library_search.hpp"
#include "engine/build/mpi.hpp"
#include "protocol/messages.hpp"

namespace warpcamp {
namespace {

// Copies those files of the lab's folder that `file` includes, directly or not.
void copy_included(const fs::path& file, const fs::path& lab_folder, const fs::path& to) {
  constexpr std::string_view directive = "#include \"";
  for (const std::string& line : split_lines(read_file(file))) {
    if (!line.starts_with(directive)) continue;
    const fs::path name = line.substr(directive.size(), line.rfind('"') - directive.size());
    // It may be a neighbour's in the same track, which then lies beside the copy.
    if (name.is_absolute() || name.lexically_normal().string().starts_with("../..")) continue;
    if (!fs::exists(lab_folder / name) || fs::exists(to / name)) continue;
    write_file(to / name, read_file(lab_folder / name));
    const fs::path folder = *name.begin() == ".." ? name.parent_path() : "";
    copy_included(lab_folder / name, lab_folder / folder, to / folder);
  }
}

}  // namespace

std::string sandbox_advice(const fs::path& bubblewrap, bool apparmor_restricts) {
  if (!apparmor_restricts) {
    return "It needs bubblewrap 0.8 or later and user namespaces, which containers and some "
           "systems forbid.";
  }
  const std::string profile = fmt::format(
      "abi <abi/4.0>,\nprofile warpcamp-bwrap \"{}\" flags=(unconfined) {{\n  userns,\n}}",
      bubblewrap.string());
  return fmt::format(
      "AppArmor keeps programs from making user namespaces here, as on Ubuntu since 23.10. This "
      "lets bubblewrap alone make them:\n\necho {} | sudo tee /etc/apparmor.d/warpcamp-bwrap\n"
      "sudo apparmor_parser --replace /etc/apparmor.d/warpcamp-bwrap\n",
      shell_word(profile));
}

Cell::Cell(Warrant warrant, std::string subject) : subject_(std::move(subject)) {
  warrant.breach_file = reports_->path() / "breach";
  warrant.trouble_file = reports_->path() / "trouble";
  wrapper_ = {command_line_program(), warden_command, warrant_text(warrant), "--"};
}

std::optional<Outcome> Cell::intervention() const {
  if (const fs::path breach = reports_->path() / "breach"; fs::exists(breach)) {
    return Outcome{
        .findings = {
            {.kind = Kind::resource_limit,
             .message = fmt::format("{} {}, and was stopped.", subject_, read_file(breach)),
             .advice = "No lab needs nearly that much. Look for a loop that does not end, "
                       "or a size that has overflowed."}}};
  }
  const fs::path trouble = reports_->path() / "trouble";
  if (fs::exists(trouble)) return Outcome{.unchecked = read_file(trouble)};
  return {};
}

Sandbox::Sandbox(const Lab& lab, const Limits& limits, const std::vector<fs::path>& secrets,
                 bool isolated)
    : limits_(limits), environment_{{"LC_ALL", "C"}, {"HOME", "/tmp"}} {
  const std::string header = lab.base() + ".hpp";
  write_file(lab_headers() / header, read_file(lab.folder / header));
  copy_included(lab.folder / header, lab.folder, lab_headers());
  if (const fs::path starter = lab.folder / "starter.cu"; fs::exists(starter))
    copy_included(starter, lab.folder, lab_headers());
  mounts_.show(lab.caller());
  for (const fs::path& helper : entries_of(lab.steps_folder(), ".cuh")) {
    write_file(lab_headers() / helper.lexically_relative(lab.folder), read_file(helper));
    copy_included(helper, lab.folder, lab_headers());
  }

  show_toolchain();
  if (lab.mpi && open_mpi()) mounts_.show(open_mpi()->mpirun.parent_path().parent_path());
  for (const auto& [headers, binaries] : folders_of_libraries(lab)) {
    mounts_.show(headers);
    if (!binaries.empty()) mounts_.show(binaries);
  }
  for (const fs::path& secret : secrets) mounts_.hide(secret);
  // The labs' checkers have the references in them.
  for (const fs::path& ours : {course_folder(), lab.course, program_folder(),
                               lab.checker.parent_path(), fs::temp_directory_path()}) {
    mounts_.hide(ours);
  }
  for (const fs::path& file : entries_of(program_folder())) {
    if (file.filename().string().starts_with("libwarpcamp-simulator")) mounts_.show(file);
  }
  if (isolated) require_bubblewrap();
}

void Sandbox::show_toolchain() {
  for (const char* system : {"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives",
                             "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d"}) {
    mounts_.show(system);
  }
  std::string search_path;
  for (const fs::path& tool : {toolchain().nvcc, toolchain().host_compiler, toolchain().nm}) {
    mounts_.show(tool.parent_path().parent_path());
    mounts_.show(fs::weakly_canonical(tool).parent_path().parent_path());
    search_path += tool.parent_path().string() + ':';
  }
  environment_["PATH"] = search_path + "/usr/bin:/bin";
  mounts_.show(toolchain().cuda_libraries);
  for (const fs::path& folder : library_folders()) mounts_.show(folder);

  // This is how a cluster's modules and a container's driver are found.
  for (const char* name : {"LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH"}) {
    auto folders = split(variable(name), ':');
    std::erase_if(folders, [](const std::string& folder) { return !folder.starts_with('/'); });
    for (const std::string& folder : folders) mounts_.show(folder);
    if (!folders.empty()) environment_[name] = join(folders, ":");
  }
}

void Sandbox::require_bubblewrap() {
  const auto refuse = [](const std::string& reason) {
    return inability(reason +
                     "\nIf you trust every file, or this machine is disposable, "
                     "--no-sandbox grades without it.");
  };
  std::vector<fs::path> folders;
  for (const fs::path& folder : library_folders()) folders.push_back(folder.parent_path() / "bin");
  bubblewrap_ = find_program("bwrap", folders);
  if (!bubblewrap_) {
    throw refuse(
        "Submissions run in a sandbox, which needs bubblewrap 0.8 or later. Install the "
        "package bubblewrap, from your distribution or conda-forge.");
  }
  const Cell cell(warrant_for(mounts_, "/tmp", false), "It");
  Command trial{.arguments = cell.wrapper()};
  trial.arguments.emplace_back("true");
  if (const Exit exit = run(trial); !exit.succeeded()) {
    const char* setting = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
    std::string restriction;
    std::ifstream(setting) >> restriction;
    throw refuse(fmt::format("The sandbox does not start. {}\n{}", trimmed(exit.output),
                             sandbox_advice(fs::canonical(*bubblewrap_), restriction == "1")));
  }
}

Warrant Sandbox::warrant_for(const Mounts& mounts, const fs::path& start, bool on_gpu) const {
  Warrant warrant{.limits = limits_, .environment = environment_};
  if (on_gpu) {
    // A GPU gets the large cases, which pass through host memory and make more threads print.
    constexpr std::size_t allowance = 4;
    warrant.limits.memory_mb *= allowance;
    warrant.limits.output_mb *= allowance;
  }
  if (!bubblewrap_) return warrant;
  warrant.bubblewrap = {*bubblewrap_,     "--unshare-all",
                        "--unshare-user", "--disable-userns",
                        "--new-session",  "--die-with-parent",
                        "--cap-drop",     "ALL",
                        "--chdir",        start};
  const auto options = mounts.options(limits_.disk_mb << 20, on_gpu);
  append(warrant.bubblewrap, options);
  return warrant;
}

Cell Sandbox::for_compiler(const fs::path& build_folder,
                           const std::vector<fs::path>& inputs) const {
  Mounts mounts = mounts_;
  mounts.show(headers_.path());
  for (const fs::path& input : inputs) mounts.show(input);
  mounts.allow_writing(build_folder);
  Warrant warrant = warrant_for(mounts, build_folder, false);
  warrant.folder = build_folder;
  warrant.environment["TMPDIR"] = build_folder;
  return {warrant, "The compiler"};
}

Cell Sandbox::for_worker(const fs::path& worker, const std::vector<fs::path>& module_folders,
                         bool on_gpu) const {
  Mounts mounts = mounts_;
  mounts.show(worker);
  mounts.show(worker.string() + ".so");
  for (const fs::path& folder : module_folders) mounts.show(folder);
  Warrant warrant = warrant_for(mounts, "/tmp", on_gpu);
  warrant.descriptors = results_descriptor - reply_descriptor + 1;
  return {warrant, "The code"};
}

}  // namespace warpcamp
