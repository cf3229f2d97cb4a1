#include "checker/judge.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "checker/diagnosis.hpp"
#include "checker/faults.hpp"
#include "checker/trial.hpp"

namespace warpcamp::harness {
namespace {

class CallReview final : public Review {
 public:
  CallReview(const Trial& trial, const Reply& reply, const std::vector<Mapping>& actual,
             const Probe& probe, std::vector<Finding>& findings, Figures& results, Gallery* gallery)
      : trial_(trial),
        reply_(reply),
        actual_(actual),
        probe_(probe),
        findings_(findings),
        results_(results),
        gallery_(gallery) {}

  const Case& test_case() const override { return trial_.test_case; }
  bool failed() const override { return !findings_.empty(); }

  bool simulated() const override { return probe_.simulated; }
  int device_count() const override { return probe_.device_count; }
  bool can_access_peer(int device, int peer) const override {
    return std::ranges::count(probe_.peers.at(device), peer) > 0;
  }

  void require(bool holds, const std::string& message) override {
    if (!holds) findings_.push_back({.kind = Kind::wrong_value, .message = message});
  }

  void advise(const std::string& advice) override {
    // Nothing is to be learnt from the values in an output that no kernel wrote.
    if (failed() && !advice.empty() && reply_.launched_kernel) findings_.front().mistake = advice;
  }

  void observe(const std::string& fact) override {
    if (!failed() || fact.empty() || !reply_.launched_kernel) return;
    std::string& advice = findings_.front().advice;
    advice = advice.empty() ? fact : fact + ' ' + advice;
  }

  void advise_partial(std::size_t covered, std::size_t size, std::size_t element_bytes) override {
    const auto advice = explain_partial({covered, size, element_bytes}, reply_.launches);
    if (advice.empty()) return;
    advise("That is the answer for the first " + std::to_string(covered) + " elements alone. " +
           advice);
  }

  void report(const std::string& name, double value) override {
    if (std::isfinite(value)) results_[name] = value;  // JSON has no NaN.
  }

  void draw(const std::string& name, Picture picture) override {
    if (gallery_ != nullptr) gallery_->add(trial_.test_case, name, std::move(picture));
  }

 private:
  std::size_t index_of(const void* array) const {
    for (std::size_t i = 0; i < actual_.size(); ++i) {
      if (actual_[i].data() == array) return i;
    }
    throw std::logic_error("a review asked about a pointer that is not one of the outputs");
  }

  const void* expected_data(const void* output) const override {
    return trial_.expected[index_of(output)].data();
  }
  const void* initial_data(const void* array) const override {
    return trial_.initial[index_of(array)].data();
  }

  const Trial& trial_;
  const Reply& reply_;
  const std::vector<Mapping>& actual_;
  const Probe& probe_;
  std::vector<Finding>& findings_;
  Figures& results_;
  Gallery* gallery_;
};

}  // namespace

Output output_of(const Trial& trial, std::size_t index, const std::byte* actual) {
  return {trial.arguments[index],      actual,       trial.expected[index].data(),
          trial.initial[index].data(), trial.poison, trial.sample};
}

std::vector<Finding> judge(const Problem& problem, const Trial& trial, const Reply& reply,
                           const WorkerProcess& worker, Figures& results, Gallery* gallery) {
  if (auto faults = find_faults(reply); !faults.empty()) return faults;

  const std::vector<Mapping> actual = worker.results(trial);
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < actual.size() && findings.empty(); ++i) {
    if (!trial.arguments[i].is_result()) continue;
    const Output output = output_of(trial, i, actual[i].data());
    const Mismatch mismatch = find_mismatch(output);
    if (mismatch.wrong.count > 0) findings.push_back(diagnose(output, mismatch, reply));
  }
  if (problem.review) {
    CallReview review(trial, reply, actual, worker.probe(), findings, results, gallery);
    run_lab_code("review", trial.label, [&] {
      trial.apply([&](Values values) { problem.review(review, values); },
                  [&](std::size_t index) { return actual[index].data(); });
    });
  }
  if (findings.empty()) return {};
  if (auto failure = find_ignored_failure(reply)) return {*failure};
  return {findings.front()};
}

}  // namespace warpcamp::harness
