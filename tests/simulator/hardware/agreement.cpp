// Runs each pattern on the simulator, and compares its counters with those that record.sh measured.
#include <array>
#include <cmath>
#include <fstream>
#include <iostream>
#include <string>
#include <warpcamp/simulator.hpp>

#include "patterns.hpp"

namespace {

constexpr double tolerance = 0.05;

// Of loads, then of stores.
using Pair = std::array<double, 2>;

struct Counters {
  Pair requests{};
  Pair sectors{};
  Pair passes{};
  Pair conflicts{};
};

std::istream& operator>>(std::istream& in, Counters& counters) {
  for (Pair* pair :
       {&counters.requests, &counters.sectors, &counters.passes, &counters.conflicts}) {
    in >> (*pair)[0] >> (*pair)[1];
  }
  return in;
}

Counters take_counters() {
  Counters counters;
  for (const auto& line : warpcamp::sim::take_activity().lines) {
    const int store = line.access == "store" ? 1 : 0;
    if (line.space == "global") {
      counters.requests[store] += line.requests;
      counters.sectors[store] += line.cost;
    } else {
      counters.passes[store] += line.cost;
      counters.conflicts[store] += line.cost - line.ideal_cost;
    }
  }
  return counters;
}

bool agree(const std::string& name, const Counters& measured, const Counters& simulated) {
  bool all_agree = true;
  for (const int store : {0, 1}) {
    const auto compare = [&](const char* what, double expected, double actual) {
      const bool close = std::abs(actual - expected) <= tolerance * expected;
      all_agree &= close;
      if (expected == 0 && close) return;
      std::cout << (close ? "ok   " : "FAIL ") << name << (store == 1 ? " stores, " : " loads, ")
                << what << ": measured " << expected << ", simulated " << actual << '\n';
    };
    compare("sectors per request", measured.sectors[store] / measured.requests[store],
            simulated.sectors[store] / simulated.requests[store]);
    compare("passes through the banks", measured.passes[store], simulated.passes[store]);
    compare("bank conflicts", measured.conflicts[store], simulated.conflicts[store]);
  }
  return all_agree;
}

}  // namespace

int main(int argc, char** argv) {
  std::ifstream recording(argc == 2 ? argv[1] : "");
  if (std::string heading; !std::getline(recording, heading)) {
    std::cerr << "usage: counter_agreement recorded.txt\n";
    return 2;
  }
  warpcamp::sim::configure({.counters = true});
  int failures = 0;
  for (const Pattern* pattern = patterns; pattern->kernel != nullptr; ++pattern) {
    std::string name;
    Counters measured;
    if (!(recording >> name >> measured) || name != pattern->name) {
      std::cout << "FAIL " << pattern->name << " is not recorded; run record.sh on a GPU\n";
      return 1;
    }
    if (!run(*pattern)) {
      std::cout << "FAIL " << name << " did not run\n";
      return 1;
    }
    failures += agree(name, measured, take_counters()) ? 0 : 1;
  }
  std::cout << failures << " patterns disagree\n";
  return failures == 0 ? 0 : 1;
}
