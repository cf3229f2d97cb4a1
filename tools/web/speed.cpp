// How fast a right file is. With a GPU every time here is measured on it. With none the student's
// are estimates, and the course's were measured on the GPU of the model.
#include "engine/text/digest.hpp"
#include "estimate/causes.hpp"
#include "estimate/estimate.hpp"
#include "estimate/roofline.hpp"
#include "profile/ptx_listing.hpp"
#include "web/site.hpp"

namespace warpcamp::web {
namespace {

struct Clock {
  std::string gpu;
  std::string name;  // As Versions takes it.
  Figures times;     // Of the course's files on the lab's goal workload, by their names.
};

json versions_json(const Site& site, const Lab& lab, const Clock& clock) {
  json list = json::array();
  const Versions versions(lab, site.workspace.file_for(lab), clock.name, site.workspace.cache());
  for (const Version& each : versions.all())
    list.push_back({{"seconds", each.seconds}, {"flops", each.flops}, {"bytes", each.dram_bytes}});
  return list;
}

json ladder_json(const Site& site, const Lab& own, const Clock& clock) {
  json rungs = json::array();
  for (const Lab& lab : with_steps({site.course.find(own.base())})) {
    const std::string name = lab.step ? lab.step->name : "solution";
    const auto is_it = [&](const auto& time) { return without_number(time.first) == name; };
    const auto time = std::ranges::find_if(clock.times, is_it);
    rungs.push_back({{"id", lab.id},
                     {"name", lab.step ? name : lab.id},
                     {"course", time == clock.times.end() ? json() : json(time->second)},
                     {"hasOwnShape", lab.step && !lab.step->workload.sizes.empty()},
                     {"versions", versions_json(site, lab, clock)}});
  }
  return rungs;
}

json lines_json(const Report& report, const Forecast& forecast) {
  const auto is_own = [&](const std::string& file) { return file == display_path(report.file); };
  std::map<int, json> lines;
  const auto line_at = [&](int number) -> json& {
    return lines
        .try_emplace(number, json{{"line", number}, {"share", 0}, {"requests", json::array()}})
        .first->second;
  };
  for (const LineCost& cost : report.outcome.lines) {
    if (!is_own(cost.file) || cost.offsets.empty() || cost.bytes == 0) continue;
    line_at(cost.line)["requests"].push_back(
        {{"space", cost.space},
         {"use", cost.access},
         {"count", cost.requests},
         {"cost", double(cost.cost) / double(cost.requests)},
         {"ideal", double(cost.ideal_cost) / double(cost.requests)},
         {"bytes", cost.bytes},
         {"offsets", cost.offsets}});
  }
  for (const TimedPart& part : forecast.estimate.parts) {
    for (const auto& [file, number, share] : part.lines) {
      if (!is_own(file)) continue;
      json& total = line_at(number)["share"];
      total = total.get<double>() + share * part.seconds / forecast.estimate.seconds;
    }
  }
  json list = json::array();
  for (const auto& [number, line] : lines) list.push_back(line);
  return list;
}

json ptx_json(const Runner& runner, const Report& report) {
  constexpr std::size_t most_lines = 20000;
  json ptx = {{"text", ""}, {"lines", json::array()}};
  if (!report.devices.simulator) return ptx;
  const fs::path module = runner.compile({"yours", report.file}, simulator_target).binary;
  if (!fs::exists(fs::path(module).replace_extension(".ptx"))) return ptx;
  std::string text;
  for (const PtxLine& line : list_ptx(read_file(fs::path(module).replace_extension(".ptx")),
                                      compiled_name(runner.lab, report.file))) {
    ptx["lines"].push_back(line.source_line);
    if (ptx["lines"].size() > most_lines) {
      text += "// The rest is left out.";
      break;
    }
    text += line.text + '\n';
  }
  ptx["text"] = text;
  return ptx;
}

// The kernel that takes longest decides which unit's roof it is.
json roofs_json(const Forecast& forecast, const Report& report) {
  const auto kernel = std::ranges::find_if(forecast.estimate.parts, &TimedPart::is_kernel);
  if (kernel == forecast.estimate.parts.end()) return {};
  Roofs roofs(*kernel, forecast.model.figures);
  if (!report.times.empty() && report.devices.gpu->device.name != forecast.model.gpu) {
    // Of any other GPU, only the nominal rates of memory and fp32 are known.
    const Device& device = report.devices.gpu->device;
    roofs = Roofs({}, forecast.model.figures);
    std::tie(roofs.most_bytes, roofs.most_flops) =
        std::tie(device.peak_bytes_per_second, device.peak_fp32_flops);
  }
  return {{"bytes", roofs.most_bytes}, {"flops", roofs.most_flops}, {"unit", roofs.unit}};
}

Clock measured_clock(const Site& site, const Report& report, const Forecast& forecast,
                     const std::string& contents) {
  const std::string& gpu = report.devices.gpu->device.name;
  Clock clock{gpu, gpu, recorded_ladder(gpu, report.lab)};
  for (const auto& [name, figures] : report.times) {
    if (!report.lab.step || report.lab.step->workload.sizes.empty())
      clock.times[name] = figures.at(Metric::seconds);
  }
  const Version counted = version_of(forecast);
  Versions(report.lab, report.file, gpu, site.workspace.cache())
      .add({digest_of(contents), report.workload, report.times.front().figures.at(Metric::seconds),
            counted.flops, counted.dram_bytes});
  return clock;
}

}  // namespace

json show_speed(Site& site, const json& request) {
  const Lab lab = site.lab_of(request);
  const fs::path file = own_file(site, lab);
  const std::string contents = read_file(file);
  const std::optional<Report> report = site.report_of(lab, contents);
  // Wrong code is often very fast.
  if (!report || !report->is_right())
    throw misuse("Only a file that is known to give right answers is timed.");

  const Runner runner = site.student_for("speed", lab).runner_for(lab, report->seed);
  const GpuModel model = read_model("");
  const Forecast own = report->devices.simulator
                           ? forecast_for(runner, file, model)
                           : Forecast{lab, file, model, "", {}, "An estimate needs the simulator."};
  const bool is_measured = !report->times.empty();
  const Clock clock = is_measured
                          ? measured_clock(site, *report, own, contents)
                          : Clock{model.gpu, model.words(), recorded_ladder(model.gpu, lab)};
  json answer = {{"text", plain_text(contents)},
                 {"gpu", clock.gpu},
                 {"isMeasured", is_measured},
                 {"workload", is_measured ? report->workload : own.workload},
                 {"countedCase", report->outcome.counted_case},
                 {"seconds", is_measured ? report->times.front().figures.at(Metric::seconds)
                                         : own.estimate.seconds},
                 {"estimate", forecast_json(own)},
                 {"roofs", roofs_json(own, *report)},
                 {"ladder", ladder_json(site, lab, clock)},
                 {"lines", lines_json(*report, own)},
                 {"ptx", ptx_json(runner, *report)}};
  if (own.declined.empty()) {
    const Cause cause = cause_of(own.estimate.limit);
    answer["cause"] = {{"name", cause.name}, {"advice", cause.advice}};
  }
  if (clock.times.contains("vendor"))
    answer["peer"] = {{"name", lab.peer}, {"seconds", clock.times.at("vendor")}};
  return answer;
}

}  // namespace warpcamp::web
