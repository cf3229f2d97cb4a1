#include "estimate/estimate.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "engine/report/report.hpp"
#include "estimate/causes.hpp"
#include "estimate/roofline.hpp"

namespace warpcamp {
namespace {

// More digits would claim too much.
std::string rough(double seconds) {
  const bool is_short = seconds < 0.9995e-3;
  const bool is_long = seconds >= 0.9995;
  return fmt::format("{:.3g} {}",
                     seconds * (is_short  ? 1e6
                                : is_long ? 1
                                          : 1e3),
                     is_short  ? "us"
                     : is_long ? "s"
                               : "ms");
}

std::string roofline_text(const TimedPart& kernel, const Roofs& roofs) {
  const double intensity = kernel.flops / std::max(kernel.dram_bytes, 1.0);
  const std::string traffic = fmt::format(
      "{} GB/s of DRAM's {}", with_commas(std::llround(kernel.dram_bytes / kernel.seconds / 1e9)),
      with_commas(std::llround(roofs.most_bytes / 1e9)));
  if (intensity == 0) return traffic + ", and no floating-point work";
  return fmt::format("{}; {:.1f} TFLOP/s of {} {:.0f}; {} flops a byte, {} of the ridge at {:.0f}",
                     traffic, kernel.flops / kernel.seconds / 1e12, roofs.unit,
                     roofs.most_flops / 1e12,
                     intensity < 100 ? fmt::format("{:.2g}", intensity)
                                     : fmt::format("{:.0f}", std::min(intensity, 1e6)),
                     intensity < roofs.ridge() ? "left" : "right", roofs.ridge());
}

std::string part_text(const TimedPart& part, const Forecast& forecast, const Layout& layout) {
  const std::string times =
      part.count == 1
          ? ""
          : fmt::format(", {} times", with_commas(static_cast<std::int64_t>(part.count)));
  std::string text =
      fmt::format("  {:>9}  {}{}", rough(part.seconds),
                  layout.styled(printable(fitted(part.name, 40)), Style::bold), times);
  if (!part.is_kernel) return text + '\n';
  text += fmt::format(": {}\n", cause_of(part.limit).name);
  if (part.seconds < 0.1 * forecast.estimate.seconds) return text;
  constexpr std::size_t indent = 13;
  text += layout.wrapped(
      fmt::format(
          "{} registers, {}, occupancy {:.0f}%{}", part.registers,
          part.spill_bytes == 0 ? "no spills" : counted(part.spill_bytes, "byte") + " spilled",
          100 * part.occupancy,
          part.occupancy_limit.empty() ? "" : ", limited by " + part.occupancy_limit),
      indent);
  text += layout.wrapped(roofline_text(part, {part, forecast.model.figures}), indent);
  for (const auto& [file, line, share] : part.lines)
    text += fmt::format("{:>{}.0f}%{}", 100 * share, indent + 2, source_line(file, line, layout));
  return text;
}

std::string headline(const Forecast& forecast) {
  return fmt::format("about {} on an {}, limited by {}", rough(forecast.estimate.seconds),
                     printable(forecast.model.gpu), cause_of(forecast.estimate.limit).name);
}

std::string comparison(double own, double other) {
  if (std::abs(std::log(own / other)) < 0.05) return "about the same";
  return fmt::format("yours is {:.{}f} times as {}", std::max(own / other, other / own),
                     std::max(own / other, other / own) < 10 ? 1 : 0,
                     own < other ? "fast" : "slow");
}

}  // namespace

std::string brief_text(const Forecast& forecast, const Layout& layout) {
  if (!forecast.declined.empty())
    return layout.wrapped("No estimate of its time. " + printable(forecast.declined), 2);
  // The steps of one ladder are about different shapes.
  const std::string shape = forecast.lab.step ? " It is for " + forecast.workload + '.' : "";
  std::string text = layout.wrapped(
      fmt::format("Estimate, not a measurement: {}.{}", headline(forecast), shape), 2);
  const std::vector<TimedPart>& parts = forecast.estimate.parts;
  if (const auto cause = std::ranges::find(parts, forecast.estimate.limit, &TimedPart::limit);
      cause != parts.end() && !cause->lines.empty())
    text += "  " + source_line(cause->lines.front().file, cause->lines.front().line, layout);
  return text + yardsticks_text(forecast, layout);
}

std::string forecast_text(const Forecast& forecast, const Layout& layout) {
  constexpr std::size_t most_parts = 8;
  const Estimate& estimate = forecast.estimate;
  std::string text = fmt::format("{} {}   {}\n", layout.styled("ESTIMATE", Style::bold),
                                 forecast.lab.id, forecast.workload);
  text += layout.wrapped(fmt::format("It would take {}.", headline(forecast)), 2) +
          layout.wrapped(cause_of(estimate.limit).advice, 2) + '\n';
  double idle = estimate.seconds;
  for (std::size_t i = 0; i < estimate.parts.size(); ++i) {
    if (i < most_parts) text += part_text(estimate.parts[i], forecast, layout);
    idle -= estimate.parts[i].seconds;
  }
  if (estimate.parts.size() > most_parts)
    text += fmt::format("{:13}and {} more\n", "", estimate.parts.size() - most_parts);
  if (idle > 0.1 * estimate.seconds)
    text += fmt::format("  {:>9}  in which the GPU waits for the host\n", rough(idle));
  if (idle < -0.1 * estimate.seconds)
    text += fmt::format("{:13}Some of these run at the same time.\n", "");
  if (estimate.rests_on_results) {
    text += '\n' +
            layout.wrapped(
                "The host reads a result and then launches more. Only a sample of each kernel ran, "
                "so if that result decides how much is launched, the estimate may be far off.",
                2);
  }
  return text;
}

std::string yardsticks_text(const Forecast& forecast, const Layout& layout) {
  std::string text;
  for (const auto& [name, seconds, is_measured] : forecast.beside) {
    text += fmt::format("    {:<26}{:>9} {:<11}{}\n", fitted(name, 25), rough(seconds),
                        is_measured ? "measured" : "estimated",
                        layout.styled(comparison(forecast.estimate.seconds, seconds), Style::dim));
  }
  return text;
}

nlohmann::json forecast_json(const Forecast& forecast) {
  using nlohmann::json;
  const Estimate& estimate = forecast.estimate;
  json document = {{"lab", forecast.lab.id},
                   {"file", display_path(forecast.file)},
                   {"model", forecast.model.name},
                   {"gpu", forecast.model.gpu},
                   {"workload", forecast.workload},
                   {"seconds", nullptr},
                   {"limit", nullptr},
                   {"declined", nullptr},
                   {"kernels", json::array()},
                   {"copies", json::array()},
                   {"beside", json::array()}};
  if (!forecast.declined.empty()) {
    document["declined"] = forecast.declined;
    return document;
  }
  document.update({{"seconds", estimate.seconds},
                   {"limit", name_of(estimate.limit)},
                   {"rests_on_results", estimate.rests_on_results}});
  for (const TimedPart& part : estimate.parts) {
    json& entry = document[part.is_kernel ? "kernels" : "copies"].emplace_back(
        json{{"name", part.name}, {"count", part.count}, {"seconds", part.seconds}});
    if (!part.is_kernel) continue;
    entry.update({{"limit", name_of(part.limit)},
                  {"registers", part.registers},
                  {"spill_bytes", part.spill_bytes},
                  {"occupancy", part.occupancy},
                  {"occupancy_limit", part.occupancy_limit},
                  {"flops", part.flops},
                  {"dram_bytes", part.dram_bytes},
                  {"lines", json::array()}});
    for (const auto& [file, line, share] : part.lines)
      entry["lines"].push_back({{"file", file}, {"line", line}, {"share", share}});
  }
  for (const auto& [name, seconds, is_measured] : forecast.beside)
    document["beside"].push_back({{"name", name}, {"seconds", seconds}, {"measured", is_measured}});
  return document;
}

}  // namespace warpcamp
