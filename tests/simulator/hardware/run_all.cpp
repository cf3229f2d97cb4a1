// The program that record.sh profiles.
#include "patterns.hpp"

int main() {
  for (const Pattern* pattern = patterns; pattern->kernel != nullptr; ++pattern) {
    if (!run(*pattern)) return 1;
  }
}
