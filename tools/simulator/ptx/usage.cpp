#include <sstream>

#include "ptx/syntax.hpp"

namespace warpcamp::sim::ptx {

// ptxas info : Function properties for NAME
//     8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
// ptxas info : Used 32 registers, ...
void add_usage(Module& module, const std::string& listing) {
  Usage of_unknown;
  Usage* usage = &of_unknown;
  std::istringstream words(listing);
  for (std::string word; words >> word;) {
    if (word == "Used") words >> usage->registers;
    if (word != "properties") continue;
    std::string name;
    words >> word >> name;
    const auto found = module.function_index.find(name);
    usage =
        found == module.function_index.end() ? &of_unknown : &module.functions[found->second].usage;
    words >> usage->stack_bytes >> word >> word >> word >> usage->spill_bytes;
  }
}

}  // namespace warpcamp::sim::ptx
