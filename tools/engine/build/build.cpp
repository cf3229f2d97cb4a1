#include "engine/build/build.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "common/text.hpp"
#include "engine/build/cache_entry.hpp"
#include "engine/build/device_code.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/library_search.hpp"
#include "engine/build/linking.hpp"
#include "engine/build/mpi.hpp"
#include "engine/build/nvcc.hpp"
#include "engine/languages/language.hpp"

namespace warpcamp {
namespace {

// Why the recipe cannot be followed on this machine, if it cannot.
std::string obstacle(const Recipe& recipe) {
  if (recipe.lab != nullptr && fs::exists(recipe.lab->caller()) && !recipe.name.ends_with(".py"))
    return recipe.lab->base() + " takes an answer only in Python.";
  if (recipe.language != nullptr) {
    if (auto reason = recipe.language->obstacle(recipe); !reason.empty()) return reason;
  }
  if (recipe.uses_mpi() && !open_mpi()) return no_mpi_advice;
  if (recipe.lab != nullptr && !recipe.uses_stand_ins()) {
    if (auto advice = absent_library_advice(*recipe.lab); !advice.empty()) return advice;
  }
  if (!recipe.needs || recipe.needs->suits(recipe.target)) return {};
  return fmt::format("It needs sm_{}{}, and {} is sm_{}.", recipe.needs->capability,
                     recipe.needs->exactly ? "a" : "",
                     recipe.target.simulated ? "the simulator" : "this GPU",
                     recipe.target.simulated ? newest_simulated : recipe.target.capability);
}

// What a build has learnt of its file, which is kept beside the result.
struct Notes {
  Dialect dialect;
  std::string module_id;  // Part of the names of kernels in an unnamed namespace.
  std::vector<int> other_ways;

  std::string text() const {
    return fmt::format("{} {:d} {:d} {} {}", dialect.capability, dialect.has_all_headers,
                       dialect.has_extended_lambdas, module_id, fmt::join(other_ways, " "));
  }

  static Notes beside(fs::path binary) {
    Notes notes;
    std::istringstream words(fs::exists(binary.replace_extension(".notes")) ? read_file(binary)
                                                                            : "");
    words >> notes.dialect.capability >> notes.dialect.has_all_headers >>
        notes.dialect.has_extended_lambdas >> notes.module_id;
    for (int way = 0; words >> way;) notes.other_ways.push_back(way);
    return notes;
  }
};

class Build {
 public:
  Build(Recipe recipe, const fs::path& cache, const Control& control, std::string text)
      : recipe_(std::move(recipe)), cache_(cache), control_(control), text_(std::move(text)) {
    recipe_.needs = needed_architecture(text_);
    if (recipe_.lab != nullptr && !recipe_.target.simulated)
      recipe_.program.is_relocatable = !device_code_of_libraries(*recipe_.lab).empty();
  }

  Compiled run() const try {
    if (auto reason = obstacle(recipe_); !reason.empty()) return {.outcome = {.unchecked = reason}};
    CacheEntry entry(cache_ / recipe_.cached_name(), recipe_.inputs() + text_);
    if (!entry.is_current()) {
      entry.forget();
      const Workshop workshop(recipe_, text_, control_);
      const bool shares_host_code = recipe_.is_cuda() && recipe_.target.simulated &&
                                    recipe_.target.optimised && !recipe_.program.is_fast;
      const Outcome outcome = recipe_.language != nullptr ? build_by_language(workshop, entry)
                              : recipe_.target.registers_of != 0
                                  ? recount_registers(workshop, entry)
                              : shares_host_code ? build_device_code(workshop, entry)
                                                 : build_whole(workshop, entry);
      if (!outcome.passed()) return {.outcome = outcome};
    }
    const Notes notes = Notes::beside(entry.binary());
    return {entry.binary(),
            {.warnings = compile_warnings(entry.companion(".log").value_or(""))},
            notes.dialect.capability,
            notes.other_ways};
  } catch (const std::system_error& error) {
    return {.outcome = {.unchecked = fmt::format("{}.", error.what())}};
  }

 private:
  Outcome screen(const std::vector<Library>& libraries) const {
    for (const Library& library : libraries) {
      if (std::ranges::count(recipe_.forbidden, library.id) == 0) continue;
      return {.findings = {
                  {.kind = Kind::forbidden_library,
                   .message = fmt::format(
                       "This file runs kernels from {}, which would do the exercise for you.",
                       library.name),
                   .advice =
                       "In real work that is the right choice. Here, write the kernel yourself."}}};
    }
    const auto binary = std::ranges::find_if(libraries, &Library::is_binary);
    // A peer is there for the sake of its library, and is skipped.
    if (!recipe_.is_peer || !recipe_.target.simulated || binary == libraries.end()) return {};
    return {.unchecked =
                fmt::format("{} is machine code, which the simulator cannot run.", binary->name)};
  }

  // Most often the file needs what it needed when it was last saved, and more headers do no harm.
  Dialect first_guess(const CacheEntry& entry) const {
    Dialect dialect = Notes::beside(entry.binary()).dialect;
    dialect.capability = recipe_.target.capability;
    // A second attempt would read all of such a library's headers again.
    if (recipe_.lab != nullptr && !declared_wheels(*recipe_.lab).empty())
      dialect.has_extended_lambdas = true;
    if (recipe_.needs && !recipe_.target.is_fixed)
      dialect.capability = std::max(dialect.capability, recipe_.needs->capability);
    return dialect;
  }

  std::vector<std::string> own_headers(const Workshop& workshop) const {
    // A submission can get any path into the list of headers, and we would read it out here.
    if (recipe_.sandbox != nullptr) return {};
    std::vector<std::string> headers;
    const auto links = recipe_.links();
    for (const std::string& name : included_files(workshop)) {
      const auto link = links.find(name.substr(0, name.find('/')));
      if (link != links.end())
        headers.push_back(link->second / name.substr(link->first.size() + 1));
      if (name.starts_with('/') && !is_within(name, workshop.folder())) headers.push_back(name);
    }
    return headers;
  }

  Outcome build_by_language(const Workshop& workshop, const CacheEntry& entry) const {
    if (Outcome outcome = recipe_.language->make(workshop); !outcome.passed()) return outcome;
    Notes notes{first_guess(entry), "none"};
    // Its kernels are compiled for the device that they find, so that had best be the modelled one.
    if (recipe_.target.registers_of == newest_simulated)
      notes.dialect.capability = newest_simulated;
    entry.keep(workshop.product("binary"), {{".notes", notes.text()}}, own_headers(workshop));
    return {};
  }

  Outcome build_whole(const Workshop& workshop, const CacheEntry& entry) const {
    Notes notes{first_guess(entry), "none"};
    const Exit compiled = compile_object(workshop, notes.dialect);
    if (!compiled.succeeded()) return workshop.failure(compiled);
    const std::string ptx = recipe_.is_cuda() ? workshop.ptx() : "";
    if (recipe_.lab != nullptr) {
      const Exit imports = workshop.run({toolchain().nm, "-u", "object.o"});
      if (!imports.succeeded()) return workshop.failure(imports);
      if (Outcome outcome = screen(libraries_used(ptx, imports.output)); !outcome.passed())
        return outcome;
      const Exit linked = link_objects(workshop, {"object.o"}, imports.output);
      if (!linked.succeeded()) return workshop.failure(linked);
    }
    std::string listing;
    if (recipe_.is_cuda() && recipe_.target.simulated) {
      notes.module_id = workshop.product(recipe_.kept("module_id"));
      if (recipe_.target.optimised) listing = register_listing(workshop, notes.dialect);
      if (!recipe_.target.is_fixed) notes.other_ways = other_ways(workshop, notes.dialect);
    }
    entry.keep(
        workshop.product(recipe_.lab != nullptr ? "binary" : "object.o"),
        {{".log", compiled.output}, {".ptx", ptx}, {".ptxas", listing}, {".notes", notes.text()}},
        own_headers(workshop));
    return {};
  }

  // Only the PTX is optimised. The host's code comes from the build with -G, which may be under
  // way.
  Outcome build_device_code(const Workshop& workshop, const CacheEntry& entry) const {
    const auto compile = [&](const Dialect& dialect) {
      std::vector<std::string> command = reading_command(recipe_, dialect);
      command.insert(command.begin(), "nice");  // The other build takes longer, and is run first.
      append(command, {"-ptx", "-o", recipe_.kept("ptx")});
      return workshop.run(command);
    };
    const Dialect guess = first_guess(entry);
    Exit compiled = compile(guess);
    if (compiled.timed_out) return workshop.failure(compiled);
    std::string listing = compiled.succeeded() ? register_listing(workshop, guess) : "";
    Recipe with_debugging = recipe_;
    with_debugging.target.optimised = false;
    const auto [binary, outcome, capability, ways] =
        Build(with_debugging, cache_, control_, text_).run();
    if (!outcome.passed()) return outcome;
    const Notes notes = Notes::beside(binary);

    if (notes.dialect != guess) {
      compiled = compile(notes.dialect);
      listing = register_listing(workshop, notes.dialect);
    }
    if (!compiled.succeeded()) return workshop.failure(compiled);
    std::string ptx = workshop.ptx();
    // Names in an unnamed namespace hold an id, which depends on the folder. The host knows its
    // own.
    constexpr std::string_view mark = "_GLOBAL__N_";
    if (const auto at = ptx.find(mark); at != std::string::npos) {
      if (!contains(ptx, fmt::format("{}{}", mark.size() + notes.module_id.size(), mark)))
        return build_whole(workshop, entry);
      const std::string id = ptx.substr(at + mark.size(), notes.module_id.size());
      for (std::string* text : {&ptx, &listing}) replace_all(*text, id, notes.module_id);
    }
    entry.keep(read_file(binary),
               {{".log", read_file(fs::path(binary).replace_extension(".log"))},
                {".ptx", ptx},
                {".ptxas", listing},
                {".notes", notes.text()}},
               CacheEntry::headers_of(binary));
    return {};
  }

  Outcome recount_registers(const Workshop& workshop, const CacheEntry& entry) const {
    Recipe plain = recipe_;
    plain.target.registers_of = 0;
    const auto [binary, outcome, capability, ways] = Build(plain, cache_, control_, text_).run();
    if (!outcome.passed()) return outcome;
    const std::string ptx = read_file(fs::path(binary).replace_extension(".ptx"));
    write_file(workshop.folder() / recipe_.kept("ptx"), ptx);
    const std::string listing =
        register_listing(workshop, {std::max(capability, recipe_.target.registers_of)});
    entry.keep(read_file(binary),
               {{".ptx", ptx}, {".ptxas", listing}, {".notes", Notes::beside(binary).text()}},
               CacheEntry::headers_of(binary));
    return {};
  }

  Recipe recipe_;
  const fs::path& cache_;
  const Control& control_;
  std::string text_;
};

}  // namespace

Compiled build(Recipe recipe, const fs::path& cache, const Control& control) {
  std::string text = read_source(recipe.source);
  return Build(std::move(recipe), cache, control, std::move(text)).run();
}

}  // namespace warpcamp
