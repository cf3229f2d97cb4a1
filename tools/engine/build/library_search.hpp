// Finds the libraries that need not lie in the toolkit. They are looked for when a lab needs them,
// so they can be installed after Warpcamp is built.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "engine/build/libraries.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {

struct LibraryFolders {
  fs::path headers;
  fs::path binaries;  ///< empty if it has none, or the linker finds them unaided
};

/// Those of the lab's `libraries` that have a Wheel.
std::vector<Library> declared_wheels(const Lab& lab);

/// Looks where the library's variable says, and nowhere else if that is set. Otherwise in the
/// toolkit, the system and the packages of the python3 on the PATH.
std::optional<LibraryFolders> find_library(const Wheel& wheel);

/// Of those libraries that the lab declares, and that are installed.
std::vector<LibraryFolders> folders_of_libraries(const Lab& lab);

/// The flags that link their device code to a module's, which must then be relocatable.
std::vector<std::string> device_code_of_libraries(const Lab& lab);

/// What to install, if one of them is not.
std::string absent_library_advice(const Lab& lab);

}  // namespace warpcamp
