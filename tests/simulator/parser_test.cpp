#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "code/program.hpp"
#include "ptx/syntax.hpp"

namespace {

namespace ptx = warpcamp::sim::ptx;

constexpr std::string_view header = ".version 8.5\n.target sm_80\n.address_size 64\n";

// Real output of nvcc, without the debug sections: damage there would go unread.
std::string sample_ptx(const std::string& program) {
  std::ostringstream text;
  text << std::ifstream(PROGRAM_FOLDER "/" + program + ".ptx").rdbuf();
  return text.str().substr(0, text.str().find(".section"));
}

// Whatever parses must also lower. Anything but a SyntaxError fails the test.
bool is_accepted(const std::string& text) {
  try {
    const ptx::Module module = ptx::parse(text);
    static warpcamp::sim::Platform platform;  // Each one reserves a terabyte of addresses.
    warpcamp::sim::Device device{platform};
    warpcamp::sim::Program program(module, device, nullptr);
    for (std::size_t i = 0; i < module.functions.size(); ++i) {
      if (module.functions[i].has_body) program.function(i);
    }
    return true;
  } catch (const ptx::SyntaxError&) {
    return false;
  }
}

}  // namespace

TEST_CASE("PTX that ends inside a function is an error") {
  const std::string text = sample_ptx(GENERATE("sim_correct", "sim_correct_debug"));
  REQUIRE(is_accepted(text));
  std::mt19937 random(GENERATE(1, 2));
  for (int trial = 0; trial < 100; ++trial) {
    const std::string cut = text.substr(0, random() % text.size());
    CAPTURE(cut.size());
    const bool is_inside = cut.rfind("\n{") + 1 > cut.rfind("\n}") + 1;
    const bool accepted = is_accepted(cut);
    if (is_inside) CHECK(!accepted);
  }
}

TEST_CASE("mangled PTX is accepted or is an error, and never a crash") {
  const std::string text = sample_ptx(GENERATE("sim_correct", "sim_correct_debug"));
  std::mt19937 random(GENERATE(3, 4));
  int accepted = 0;
  constexpr int trials = 160;
  for (int trial = 0; trial < trials; ++trial) {
    std::string mangled = text;
    const std::size_t at = random() % text.size();
    const std::size_t from = random() % text.size();
    switch (trial % 4) {
      case 0:
        mangled[at] = static_cast<char>(random());
        break;
      case 1:
        mangled.erase(at, random() % 40);
        break;
      case 2:
        mangled.insert(at, text.substr(from, random() % 80));
        break;
      default:  // One statement's operands for another's: well formed, but wrong.
        const std::size_t start = std::min(text.find(" \t", at), text.size());
        const std::size_t source = std::min(text.find(" \t", from), text.size());
        mangled.replace(start, text.find(';', start) - start,
                        text.substr(source, text.find(';', source) - source));
    }
    accepted += is_accepted(mangled) ? 1 : 0;
  }
  CHECK(accepted > trials / 10);
  CHECK(accepted < trials * 9 / 10);
}

TEST_CASE("absurd sizes and nesting are errors") {
  const std::string body =
      GENERATE(".global .b8 a[99999999999][99999999999];", ".global .b8 a[1] = {1, 2};",
               ".global .align 3 .b8 a;", ".file 1 \"open", "/* open",
               ".entry k() { mov.b32 a, {{{{{{{{{{{{1}}}}}}}}}}}}; }");
  CAPTURE(body);
  CHECK(!is_accepted(std::string(header) + body));
}

TEST_CASE("a path keeps its spaces and accents") {
  const std::string text = std::string(header) + R"(.file 1 "/my work/caf\303\251 \"1\".cu")";
  CHECK(ptx::parse(text).files.at(1) == "/my work/café \"1\".cu");
}
