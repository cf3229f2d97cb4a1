#include "doctor/needs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "engine/build/compiler.hpp"
#include "engine/languages/offloading.hpp"

namespace warpcamp::doctor {
namespace {

// The packages of those libraries that do not come with nvcc, and that `machine` lacks.
std::vector<std::string> packages_of(const std::vector<std::string>& ids,
                                     const Machine& machine = {}) {
  std::vector<std::string> packages;
  for (const Library& library : optional_libraries()) {
    if (std::ranges::count(ids, library.id) > 0 &&
        !machine.libraries.contains(std::string(library.id))) {
      packages.push_back(library.is_binary() ? std::string(library.package)
                                             : fmt::format("{} (pip)", library.wheel->package));
    }
  }
  return packages;
}

std::vector<std::string> packages_for_language(const Lab& lab, const Machine& machine = {}) {
  std::vector<std::string> packages;
  for (const std::string& name : lab.packages) {
    if (!machine.libraries.contains(name))
      packages.push_back(name + (lab.extension == ".py" ? " (pip)" : " (apt)"));
  }
  return packages;
}

std::vector<std::string> only_for_bench(const Lab& lab) {
  auto ids = lab.peer_libraries;
  std::erase_if(ids, [&](const std::string& id) {
    return !lab.vendor() || std::ranges::count(lab.libraries, id) > 0;
  });
  return ids;
}

int newest_capability(const Lab& lab) {
  int newest = 0;
  for (const Implementation& rung : lab.ladder()) {
    const auto needed = needed_architecture(fs::exists(rung.source) ? read_file(rung.source) : "");
    if (needed) newest = std::max(newest, needed->capability);
  }
  return newest;
}

std::string table_row(const Lab& lab) {
  const int newest = lab.way ? 0 : newest_capability(lab);
  std::vector<std::string> packages = packages_of(lab.libraries);
  for (std::string& name : packages) name += lab.ranks ? " for a GPU" : "";
  for (const auto& name : packages_of(only_for_bench(lab)))
    packages.push_back(name + " for `bench`");
  if (lab.mpi) packages.emplace_back("openmpi");
  if (lab.offloads()) packages.push_back(fmt::format("{} (apt)", offloading_package));
  append(packages, packages_for_language(lab));
  for (const auto& [id, package] : input_libraries()) {
    if (std::ranges::count(lab.libraries, id) > 0) packages.push_back(package + " for `--input`");
  }
  const std::string simulator = lab.gpu_only      ? "no"
                                : lab.devices > 1 ? fmt::format("yes, as {} devices", lab.devices)
                                                  : "yes";
  const auto least = needed_architecture(lab);
  std::string gpu = least ? fmt::format("from {:.1f}", least->capability / 10.0) : "yes";
  if (newest != 0) gpu += fmt::format("; {:.1f} for the whole ladder", newest / 10.0);
  return fmt::format("| {} | {} | {} | {} | {} |\n", lab.track, lab.id, simulator, gpu,
                     packages.empty() ? "none" : join(packages, ", "));
}

}  // namespace

std::vector<Library> optional_libraries() {
  std::vector<Library> libraries = all_libraries();
  // The course has no use for cuSOLVER, so `doctor` does not ask for it.
  std::erase_if(libraries, [](const Library& library) {
    return (!library.is_binary() && !library.wheel) || library.id == "cusolver";
  });
  return libraries;
}

std::string header_of(const Library& library) {
  return fmt::format("{}{}.h", library.id, library.id == "cublas" ? "_v2" : "");
}

Readiness readiness(const Lab& lab, const Machine& machine) {
  Readiness result{.missing = packages_of(lab.libraries, machine)};
  if (lab.mpi && !machine.libraries.contains("mpi")) result.missing.emplace_back("openmpi");
  if (lab.offloads() && !machine.libraries.contains("openacc")) {
    result.missing.emplace_back(offloading_package);
  }
  append(result.missing, packages_for_language(lab, machine));
  if (lab.ranks && !result.missing.empty() && machine.simulator_launch.worked) {
    result.devices.emplace_back("sim");  // It has the library's calls itself.
    if (!machine.gpu_launch.worked) result.missing.clear();
    return result;
  }
  if (!result.missing.empty()) return result;
  const auto least = needed_architecture(lab);
  if (machine.gpu_launch.worked && (!least || least->suits({.capability = machine.capability}))) {
    result.devices.emplace_back("gpu");
    result.missing_for_bench = packages_of(only_for_bench(lab), machine);
  }
  if (machine.simulator_launch.worked && !lab.gpu_only) result.devices.emplace_back("sim");
  return result;
}

std::string device_page(const std::vector<Lab>& labs) {
  std::string page = R"(# Labs and devices

A GPU needs compute capability 7.5 or later. The simulator needs none: it checks answers and counted
goals, and times nothing. Packages are conda-forge's unless marked, and the full container image has
all but PyTorch. `warpcamp doctor` says what runs on your machine.

`./warpcamp doctor --table > docs/devices.md` writes this page from the labs' files.

| Track | Lab | Simulator | GPU | Optional packages |
| --- | --- | --- | --- | --- |
)";
  for (const Lab& lab : labs) page += table_row(lab);
  return page;
}

}  // namespace warpcamp::doctor
