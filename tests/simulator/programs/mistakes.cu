// Each scenario has one mistake, and comments say what must be found:
//   NAME finds KIND: text   on the finding's line, or on the line above it; the text is in its
//   message NAME also               on its other line
// A name that ends in _g is a mistake which the optimiser may hide, so only -G must show it.
#include "memory_mistakes.cuh"
#include "ordering_mistakes.cuh"
#include "scenario.cuh"

int main(int argc, char** argv) { return run_scenarios(argc, argv); }
