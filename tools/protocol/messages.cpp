#include "protocol/messages.hpp"

#include <nlohmann/json.hpp>

namespace warpcamp {

// By name, which is checked: the code under test can write a reply of its own.
void to_json(nlohmann::json& name, Kind kind) { name = name_of(kind); }
void to_json(nlohmann::json& name, Metric metric) { name = name_of(metric); }
void to_json(nlohmann::json& name, Bottleneck limit) { name = name_of(limit); }
void from_json(const nlohmann::json& name, Bottleneck& limit) {
  limit = bottleneck_named(name.get<std::string>()).value();
}
void from_json(const nlohmann::json& name, Kind& kind) {
  kind = kind_named(name.get<std::string>()).value();
}
void from_json(const nlohmann::json& name, Metric& metric) {
  metric = metric_named(name.get<std::string>()).value();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, message, advice, file, line, other_line,
                                   other_file, test_case, failing_cases, picture, suggests_race,
                                   mistake, is_too_slow, can_be_traced)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Untried, what, why)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineCost, file, line, space, access, requests, cost, ideal_cost,
                                   picture, bytes, offsets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CostlyLine, file, line, share)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimedPart, name, is_kernel, count, seconds, limit, lines, flops,
                                   dram_bytes, registers, spill_bytes, occupancy, tensor_flops,
                                   fp64_flops, flops_as_halves, occupancy_limit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, seconds, limit, parts, rests_on_results)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, findings, warnings, unchecked, passed_cases,
                                   failed_cases, not_tried, counted_case, metrics, lines, results,
                                   pictures, printed, text, seconds, estimate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, name, compute_capability, sm_count, threads_per_sm,
                                   memory_bytes, l2_bytes, shared_bytes_per_block, clock_hz,
                                   peak_bytes_per_second, peak_fp32_flops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, problem, device, device_count, driver_version, free_bytes,
                                   peers, error, driver_library)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hosting, command, function, caller, simulated_capability,
                                   forbids_libraries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Module, name, path, kernel_required, offloads, hosting)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerSettings, modules, parts, seed, devices, counters, guarded,
                                   limits_of, mpirun, relay, model, trace, has_ranks, rank, ranks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseName, sizes, data)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, task, lab, worker, sanitizer, sanitizer_tool, simulated,
                                   settings, largest_scale, tries_every_case, only_goal, recounts,
                                   input, input_settings, pictures, jobs, wrapper, slowdown,
                                   memory_bytes, only_counted, counted_case, workload, traced_case)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedArray, name, shape, element_bytes, is_integer, is_pinned,
                                   wrong)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Response, bad_input, outcomes, workload, nothing_to_time, cases,
                                   arrays)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Narration, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Slot, name, role, memory, device, bytes, element_bytes,
                                   input_offset, result_offset, rows, tolerates_races, is_watched,
                                   type, shape)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, action, module, slots, poison, ceiling, ranks, label,
                                   scrutiny, seed, is_counted, journal_offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, grid, block, shared_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Damage, name, size, first, last)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CudaFailure, code, text, cause)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, probe, fatal, error, launches, launched_kernel, overruns,
                                   modified_inputs, value, warnings, failed_calls, leaks, metrics,
                                   lines, estimate)

template <class Message>
std::string encode(const Message& message) {
  // What a student's code prints need not be UTF-8.
  return nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Message>
Message decode(std::string_view text) {
  return nlohmann::json::parse(text).get<Message>();
}

template std::string encode(const Probe&);
template std::string encode(const Module&);
template std::string encode(const WorkerSettings&);
template std::string encode(const Request&);
template std::string encode(const Response&);
template std::string encode(const Narration&);
template std::string encode(const Order&);
template std::string encode(const Reply&);
template Probe decode(std::string_view);
template WorkerSettings decode(std::string_view);
template Request decode(std::string_view);
template Response decode(std::string_view);
template Narration decode(std::string_view);
template Order decode(std::string_view);
template Reply decode(std::string_view);

}  // namespace warpcamp
