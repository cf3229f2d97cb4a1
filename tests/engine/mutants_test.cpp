#include "engine/verify/mutants.hpp"

#include <catch2/catch_test_macros.hpp>
#include <set>

namespace warpcamp::test {

TEST_CASE("a mutant changes one operator or bound, or drops one statement") {
  const std::string source = R"(#include <a + b>
void f(float* y, int n) {  // a + b
  const int i = index();
  if (i < n) y[i] += 2;
  call(y,
       n);
}
)";
  std::set<std::string> lines;
  for (const Mutant& mutant : mutants_of(source, 1)) {
    CHECK(mutant.line == 3);
    CHECK(mutant.applied_to(source).find("index();\n" + mutant.after + "\n  call") != source.npos);
    lines.insert(mutant.after);
  }
  CHECK(lines == std::set<std::string>{"", "if (i <= n) y[i] += 2;", "if (i < n) y[i] = 2;"});
}

}  // namespace warpcamp::test
