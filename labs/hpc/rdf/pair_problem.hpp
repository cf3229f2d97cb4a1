// All of the problem but its signature. The directives and stdpar labs share it.
#pragma once

#include <algorithm>
#include <any>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>

#include <warpcamp/lab/benchmark.hpp>
#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/problem.hpp>

#include "dcd.hpp"
#include "matter.hpp"
#include "pair_review.hpp"
#include "recording.hpp"

namespace warpcamp::harness {

struct PairProblem {
  static constexpr const char* size_names[] = {"frames", "atoms"};

  static Cases cases() {
    return {{{1, 1}},
            {{1, 3}, Scale::tiny, matter::huddled},
            {{1, 33}},
            {{1, 37}, Scale::tiny, matter::wandering},
            {{3, 31}},
            {.sizes = {2, 500}, .scale = Scale::small, .data = matter::crystal, .counted = true},
            {{1, 601}, Scale::small, matter::wandering},
            {{3, 4099}, Scale::large, matter::wandering},
            {{1, 10'007}, Scale::large},
            {{1500, 40}, Scale::large},
            {{1, 2111}, Scale::medium},
            {{65'535, 2}, Scale::limit},
            {{1, 1'000'000}, Scale::limit}};
  }

  /// A pair takes five operations on each axis, two to sum the squares, a root and a division.
  static Workload workload(size_t frames, size_t atoms) {
    return {.test_case = {{frames, atoms}},
            .bytes = 3.0 * sizeof(float) * static_cast<double>(frames * atoms),
            .flops = 19 * pairs_in(frames, atoms),
            .ceiling = Ceiling::fp32};
  }

  static size_t frames_wanted() {
    const char* setting = std::getenv("WARPCAMP_FRAMES");
    if (setting == nullptr || *setting == '\0') return 10;
    const std::string_view text = setting;
    size_t frames = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), frames).ptr;
    if (*end == '\0' && frames >= 1 && frames <= 65'535) return frames;
    throw BadInput("WARPCAMP_FRAMES must be a number from 1 to 65535, not " + std::string(text) +
                   '.');
  }

  static Case read(const std::string& path) {
    constexpr double most_pairs = 5e10;  // minutes of one core, for the reference
    constexpr double most_simulated_pairs = 2e7;
    std::ifstream file;
    if (std::filesystem::is_regular_file(path)) file.open(path, std::ios::binary);
    if (!file.is_open()) throw BadInput(path + " is not a file that can be read.");
    DcdReader reader(file, path);
    const size_t wanted = std::min(frames_wanted(), reader.frames());
    const auto whole = std::make_shared<Recording>(
        Recording{reader.read(frames_within(most_pairs, reader.atoms(), wanted))});
    whole->is_cut_out = !whole->trajectory.slants.empty();
    if (whole->is_cut_out) cut_out_bricks(whole->trajectory);
    Case test_case = case_within(most_pairs, *whole, wanted);
    test_case.simulated = [=] { return case_within(most_simulated_pairs, *whole, wanted); };
    return test_case;
  }

  static const Recording* recording_of(const Case& test_case) {
    const auto* own = std::any_cast<std::shared_ptr<const Recording>>(&test_case.content);
    return own == nullptr ? nullptr : own->get();
  }

  static auto arguments_in(Memory memory, const Case& test_case, Random& random) {
    const size_t frames = test_case[0];
    const size_t atoms = test_case[1];
    const Recording* own = recording_of(test_case);
    const Trajectory trajectory =
        own != nullptr ? own->trajectory : matter::make(test_case.data, frames, atoms, random);
    const auto axis = [&](const char* name, size_t index) {
      return input<float>(name, {frames * atoms}, values(trajectory.positions[index])).in(memory);
    };
    return std::tuple{
        axis("x", 0),
        axis("y", 1),
        axis("z", 2),
        input<float>("boxes", {3 * frames}, values(trajectory.boxes)).in(memory),
        scalar(static_cast<int>(frames)),
        scalar(static_cast<int>(atoms)),
        scalar(bin_width_for(trajectory.boxes) / (own != nullptr && own->is_cut_out ? 2 : 1)),
        output<unsigned long long>("counts", {distance_bins}).in(memory)};
  }

  static void present(Review& review, Frames input, const Counts& counts) {
    constexpr double longest_bond = 2;
    if (const Recording* own = recording_of(review.test_case()))
      std::tie(input.kept, input.is_cut_out) = std::tie(own->kept, own->is_cut_out);
    const std::vector<double> g = radial_distribution(input, counts);
    review.report("frames", static_cast<double>(input.frames));
    review.report("s2", pair_entropy(input, g, longest_bond));
    review.report("s2bond", pair_entropy(input, g, 0));

    constexpr size_t merged = 8;  // there are more bins than pixels
    Curve curve{.name = "g(r)", .y = radial_distribution(input, counts, merged)};
    for (size_t i = 0; i < curve.y.size(); ++i) {
      curve.x.push_back((static_cast<double>(i) + 0.5) * merged * input.bin_width);
    }
    review.report("peak_at", curve.x[std::ranges::max_element(curve.y) - curve.y.begin()]);
    review.draw("g", line_chart({curve}, {.x = "r (angstroms)", .y = "g(r)"}));
  }

  static Frames frames_of(const float* x, const float* y, const float* z, const float* boxes,
                          size_t frames, size_t atoms, float bin_width) {
    return {{x, y, z}, boxes, frames, atoms, bin_width};
  }

  static void judge(Review& review, const Frames& input, const Counts& counts) {
    const Case& test_case = review.test_case();
    const std::string complaint = misfit(counts, bracket_of(input));
    review.require(complaint.empty(), complaint);
    if (test_case.content.has_value() || test_case.data == matter::crystal) {
      present(review, input, counts);
    }
    if (review.failed() && test_case.scale == Scale::tiny)
      review.advise(explain_counts(input, counts));
  }
};

/// With its arrays on the device. Such labs time the same workloads, so that they can be compared.
struct DevicePairProblem : PairProblem {
  static Workloads workloads() {
    return {.goal = workload(10, 6144), .benchmarks = {workload(10, 16'384)}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    return arguments_in(Memory::device, test_case, random);
  }

  static void review(Review& review, const float* x, const float* y, const float* z,
                     const float* boxes, int frames, int atoms, float bin_width,
                     unsigned long long* counts) {
    judge(review, frames_of(x, y, z, boxes, frames, atoms, bin_width),
          {counts, counts + distance_bins});
  }
};

}  // namespace warpcamp::harness
