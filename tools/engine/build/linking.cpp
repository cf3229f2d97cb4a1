#include "engine/build/linking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/build/library_search.hpp"

namespace warpcamp {
namespace {

std::set<std::string> symbols_in(const std::string& imports) {
  std::set<std::string> symbols;
  std::istringstream words(imports);
  for (std::string word; words >> word;) {
    if (std::ranges::all_of(word, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }))
      symbols.insert(word);
  }
  return symbols;
}

std::string stand_ins(const std::set<std::string>& symbols, const std::vector<Library>& libraries) {
  std::string code;
  for (const std::string& symbol : symbols) {
    if (symbol.starts_with("__cudaRegisterLinkedBinary"))
      code +=
          fmt::format("void {}(void* a, void* b) {{ warpcamp_register_linked(a, b); }}\n", symbol);
    for (const Library& library : libraries) {
      if (!symbol.starts_with(library.id)) continue;
      code += fmt::format("void {0}() {{ warpcamp_refuse_call(\"{0}: {1} is machine code\"); }}\n",
                          symbol, library.name);
    }
  }
  return code;
}

}  // namespace

Exit link_objects(const Workshop& workshop, std::vector<std::string> objects,
                  const std::string& imports) {
  const Recipe& recipe = workshop.recipe();
  const std::vector<Library> libraries = libraries_used("", imports);
  const std::set<std::string> symbols = symbols_in(imports);
  if (recipe.target.simulated) {
    if (const std::string code = stand_ins(symbols, libraries); !code.empty()) {
      write_file(workshop.folder() / "stand-ins.cpp",
                 "extern \"C\" {\nvoid warpcamp_register_linked(void*, void*);\nvoid "
                 "warpcamp_refuse_call(const char*);\n" +
                     code + "}\n");
      append(objects, {"-fPIC", "stand-ins.cpp"});
    }
    return workshop.run(link_command(recipe, {toolchain().host_compiler}, objects));
  }
  if (recipe.program.is_relocatable) {
    std::vector<std::string> command = {
        toolchain().nvcc,
        "-ccbin",
        toolchain().host_compiler,
        "-arch=sm_" + architecture_of(recipe, recipe.target.capability),
        "-dlink",
        "-Xcompiler=-fPIC",
        "-o",
        "device.o"};
    if (recipe.lab != nullptr) append(objects, device_code_of_libraries(*recipe.lab));
    append(command, objects);
    if (Exit linked = workshop.run(command); !linked.succeeded()) return linked;
    objects.insert(objects.begin(), "device.o");  // It needs the archives too.
    objects.emplace_back("-lcudadevrt");
  }
  for (const Library& library : libraries) {
    objects.push_back(library.wheel ? fmt::format("-l:{}", library.wheel->binary)
                                    : fmt::format("-l{}", library.id));
  }
  if (contains(imports, " U cublasLt")) objects.emplace_back("-lcublasLt");
  const auto is_drivers = [](const std::string& symbol) {
    return symbol.size() > 2 && symbol.starts_with("cu") && std::isupper(symbol[2]) != 0;
  };
  if (std::ranges::any_of(symbols, is_drivers))
    append(objects, {"-L", toolchain().cuda_libraries / "stubs", "-lcuda"});
  return workshop.run(link_command(recipe, {toolchain().host_compiler}, objects));
}

}  // namespace warpcamp
