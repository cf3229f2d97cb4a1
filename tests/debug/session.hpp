#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "common/text.hpp"
#include "debug/debugger.hpp"
#include "engine/build/build_config.hpp"

namespace warpcamp::test {

using Catch::Matchers::ContainsSubstring;

/// Shared by the tests, so that each file is compiled once.
inline fs::path debug_cache() { return fs::path(build_config::build_folder) / "workspace/.cache"; }

struct Session {
  debug::Debugger debugger;

  std::string operator()(const std::string& command) { return execute(debugger, command); }

  /// The number of the main file's first line that has this text.
  std::string line(const std::string& text) const {
    const auto& lines = debugger.recording().sources.at(debugger.recording().main_file);
    const auto found =
        std::ranges::find_if(lines, [&](const auto& each) { return contains(each, text); });
    REQUIRE(found != lines.end());
    return std::to_string(found - lines.begin() + 1);
  }

  bool is_at(const std::string& text) const {
    const debug::Id id = debugger.step().line;
    return id != debug::none && std::to_string(debugger.recording().lines[id].number) == line(text);
  }

  std::string run_to(const std::string& text, const std::string& selection = "") {
    (*this)("delete");
    (*this)("break " + line(text) + ' ' + selection);
    return (*this)("run");
  }

  std::string value(const std::string& expression) {
    return std::string(trimmed((*this)("print " + expression).substr(expression.size() + 2)));
  }
};

inline Session program(const char* name, const std::vector<std::string>& arguments = {}) {
  return {debug::Debugger(
      debug::record_program({fs::path(PROGRAMS) / name}, {}, arguments, debug_cache(), {}))};
}

}  // namespace warpcamp::test
