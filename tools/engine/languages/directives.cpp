// C++ and Fortran with OpenACC's or OpenMP's directives.
#include <fmt/format.h>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/linking.hpp"
#include "engine/languages/language.hpp"
#include "engine/languages/offloading.hpp"

namespace warpcamp {
namespace {

class Directives : public Language {
 public:
  std::string obstacle(const Recipe& recipe) const override {
    const auto compiler = offloading_compiler(recipe.compiler);
    if (!compiler) return no_offloading_advice;
    if (!recipe.target.simulated || !is_nvidias(*compiler)) return {};
    return fmt::format(
        "The simulator cannot run what nvc++ makes. It takes GCC, with the package {}.",
        offloading_package);
  }

  std::string settings(const Recipe& recipe) const override {
    return join(offloading_command(recipe.compiler), " ");
  }

  // The compiler would take a .cu file for CUDA, so it is given one that includes it.
  Outcome make(const Workshop& workshop) const override {
    return make_with(workshop, fmt::format("#include \"{}\"\n", workshop.recipe().name), {});
  }

  std::vector<fs::path> folders(Compiler compiler) const override {
    return {offloading_compiler(compiler).value().parent_path().parent_path()};
  }

 protected:
  static Outcome make_with(const Workshop& workshop, const std::string& cpp,
                           std::vector<std::string> objects) {
    const Recipe& recipe = workshop.recipe();
    write_file(workshop.folder() / "module.cpp", cpp);
    std::vector<std::string> command = offloading_command(recipe.compiler);
    append(command, {"-std=c++20", "-Ilab", "-Iinclude", "-iquote", "lab", "-iquote", "include",
                     "-iquote", "beside", "-idirafter", "beside"});
    for (const fs::path& folder : toolchain().header_folders())
      command.push_back("-I" + folder.string());
    append(command, {"module.cpp", "-MMD", "-MF", "headers", "-c", "-o", "object.o"});
    const Exit compiled = workshop.run(command);
    if (!compiled.succeeded()) return workshop.failure(compiled);
    objects.insert(objects.begin(), "object.o");
    // A conda toolchain has a libgomp too, which cannot offload.
    const Exit runtime = workshop.run({command.front(), "-print-file-name=libgomp.so"});
    if (const fs::path file = trimmed(runtime.output); file.is_absolute())
      append(objects, {"-Xlinker", "-rpath", "-Xlinker", fs::canonical(file).parent_path()});
    const Exit linked =
        workshop.run(link_command(recipe, offloading_command(recipe.compiler), objects));
    return linked.succeeded() ? Outcome{} : workshop.failure(linked);
  }
};

// The file holds an external subroutine with the lab's name and parameters, less `gpu`. gfortran
// says in C what that takes, so C++ can hold it to the lab's header.
class Fortran final : public Directives {
 public:
  std::string obstacle(const Recipe& recipe) const override {
    if (recipe.compiler == Compiler::nvcc) return "Only a lab of directives takes Fortran.";
    if (std::string other = Directives::obstacle(recipe); !other.empty()) return other;
    return can_compile_fortran() ? "" : no_fortran_advice;
  }

  Outcome make(const Workshop& workshop) const override {
    const Recipe& recipe = workshop.recipe();
    const auto gfortran = [&](const std::vector<std::string>& task) {
      std::vector<std::string> command = offloading_command(recipe.compiler);
      append(command,
             {"-cpp", "-ffree-line-length-none", "-fdiagnostics-plain-output", recipe.name});
      append(command, task);
      return workshop.run(command);
    };
    if (const Exit exit = gfortran({"-c", "-o", "fortran.o"}); !exit.succeeded())
      return workshop.failure(exit);
    const std::string function = recipe.lab->function();
    const Exit declared = gfortran({"-fsyntax-only", "-w", "-fc-prototypes-external"});
    if (!contains(declared.output, fmt::format("\nvoid {}_ (", function))) {
      return {.findings = {
                  {.kind = Kind::compile_error,
                   .message = fmt::format("The file has no external subroutine {}.", function),
                   .advice = "It must stand outside any module or program, and have no bind(c)."}}};
    }
    return make_with(workshop, fmt::format(caller, recipe.lab->base(), function, declared.output),
                     {"fortran.o", "-lgfortran", "-foffload-options=nvptx-none=-lgfortran"});
  }

 private:
  // With its own entry, the module has no use for the lab's.
  static constexpr const char* caller =
      "#include <warpcamp/lab/fortran.hpp>\n#include \"{0}.hpp\""
      R"(
{2}
extern "C" [[gnu::visibility("default")]] void warpcamp_entry(warpcamp::harness::Values values, Gpu&) {{
  warpcamp::harness::FortranCall<decltype(lab::{1})>::make({1}_, values);
}}
)";
};

}  // namespace

const Language& cpp_with_directives() {
  static const Directives language;
  return language;
}

const Language& fortran_with_directives() {
  static const Fortran language;
  return language;
}

}  // namespace warpcamp
