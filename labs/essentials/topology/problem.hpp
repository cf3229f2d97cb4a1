#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include <warpcamp/lab/problem.hpp>

#include "topology.hpp"

namespace warpcamp::harness {

// The answer depends on the machine, so there is no reference. That the times come from events
// round the right copies is for the simulator to count, and for a goal to require.
struct Topology {
  using Function = decltype(lab::topology);
  static constexpr const char* size_names[] = {"bytes"};

  // In GB/s, well outside what any link or memory does, and well inside a mix-up of units.
  static constexpr double slowest = 0.1;
  static constexpr double fastest_to_host = 1000;
  static constexpr double fastest_on_devices = 20'000;

  // Opening each of many GPUs takes a while. The large case does not fit in an L2 cache.
  static Cases cases() {
    return {{.sizes = {1009}, .seconds = 60},
            {.sizes = {100'003}, .scale = Scale::small, .counted = true, .seconds = 60},
            {.sizes = {128 << 20}, .scale = Scale::large, .seconds = 120}};
  }

  static auto arguments(const Case& test_case, Random& /*random*/) {
    return std::tuple{output<int>("devices", {}).in(Memory::host),
                      output<int>("peers", {lab::max_devices, lab::max_devices}).in(Memory::host),
                      output<float>("milliseconds", {lab::places, lab::places}).in(Memory::host),
                      scalar(test_case[0])};
  }

  static void review(Review& review, int* devices, int* peers, float* milliseconds, size_t bytes) {
    const int count = std::min(review.device_count(), lab::max_devices);
    review.require(*devices == count, "*devices is " + std::to_string(*devices) +
                                          ", but the number of devices is " +
                                          std::to_string(count) + '.');
    review_peers(review, peers, count);
    const auto exists = [count](int place) { return place < count || place >= lab::max_devices; };
    for (int from = 0; from < lab::places; ++from) {
      for (int to = 0; to < lab::places; ++to) {
        const float time = milliseconds[from * lab::places + to];
        if (exists(from) && exists(to) && std::min(from, to) < count) {
          review_time(review, from, to, time, bytes);
        } else {
          review.require(time == 0,
                         time_text(from, to, time) + ". No such copy is asked for, so leave it 0.");
        }
      }
    }
  }

 private:
  static std::string name_of(int place) {
    if (place < lab::max_devices) return "gpu" + std::to_string(place);
    return place == lab::pinned ? "pinned" : "pageable";
  }

  static std::string time_text(int from, int to, float time) {
    return "The time from " + name_of(from) + " to " + name_of(to) + " is " + std::to_string(time) +
           " ms";
  }

  static void review_peers(Review& review, const int* peers, int count) {
    int links = 0;
    for (int a = 0; a < lab::max_devices; ++a) {
      for (int b = 0; b < lab::max_devices; ++b) {
        const int expected = a < count && b < count && review.can_access_peer(a, b) ? 1 : 0;
        const int actual = peers[a * lab::max_devices + b];
        review.require(actual == expected,
                       "The entry of peers for " + name_of(a) + " and " + name_of(b) + " is " +
                           std::to_string(actual) + ", not " + std::to_string(expected) +
                           ". Ask cudaDeviceCanAccessPeer for each pair of different devices.");
        links += expected;
      }
    }
    review.report("devices", count);
    review.report("peer_links", links);
  }

  static void review_time(Review& review, int from, int to, float time, size_t bytes) {
    review.require(time > 0 && std::isfinite(time),
                   time_text(from, to, time) + ", but every copy takes a while.");
    // A small copy's time is nearly all latency, and says nothing about the link.
    if (review.simulated() || review.test_case().scale < Scale::large) return;

    const double rate = static_cast<double>(bytes) / time * 1e-6;
    const double fastest =
        std::max(from, to) >= lab::max_devices ? fastest_to_host : fastest_on_devices;
    const std::string claim =
        time_text(from, to, time) + ", or " + std::to_string(rate) + " GB/s. ";
    review.require(
        rate <= fastest,
        claim +
            "No link is so fast. Does the clock stop before the copy is done, or count seconds?");
    review.require(
        rate >= slowest,
        claim +
            "No link is so slow. Does the clock time more than one copy, or count microseconds?");
    review.report(name_of(from) + "_to_" + name_of(to) + "_gb_per_s", std::round(rate * 10) / 10);
  }
};

}  // namespace warpcamp::harness
