// Where this build's course, programs and toolchain are. The values stand in a file of their own,
// so that a compiler cache can share all the others between checkouts.
#pragma once

namespace warpcamp::build_config {

extern const char* const version;
extern const char* const source_folder;
extern const char* const build_folder;
extern const char* const cmake;
extern const char* const ctest;
extern const char* const host_compiler;
extern const char* const nm;
extern const char* const nvcc;
extern const char* const cuda_version;
extern const char* const cuda_libraries;
extern const char* const library_prefixes;
extern const bool has_simulator;
extern const bool has_page;

}  // namespace warpcamp::build_config
