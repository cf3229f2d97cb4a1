#pragma once

#include "protocol/outcome.hpp"

namespace warpcamp {

/// DRAM's rate, and that of the unit which does most of a kernel's arithmetic.
struct Roofs {
  Roofs(const TimedPart& kernel, const Figures& model)
      : most_bytes(1 / model.at("dram_read_seconds")) {
    double cycles = model.at("fp32_cycles") / 32;  // for one multiply-add
    if (2 * kernel.tensor_flops > kernel.flops) {
      const double width = kernel.flops_as_halves / kernel.tensor_flops;
      unit = width < 0.75  ? "the 8-bit tensor cores'"
             : width > 1.5 ? "the tf32 tensor cores'"
                           : "the fp16 tensor cores'";
      cycles = width *
               model.at(model.at("capability") == 90 ? "group_product_cycles" : "product_cycles");
    } else if (2 * kernel.fp64_flops > kernel.flops) {
      unit = "fp64's";
      cycles = model.at("fp64_cycles") / 32;
    }
    most_flops = 2 / cycles * model.at("clock_hz") * model.at("sm_count");
  }

  double ridge() const { return most_flops / most_bytes; }

  double most_bytes;
  const char* unit = "fp32's";
  double most_flops = 0;
};

}  // namespace warpcamp
