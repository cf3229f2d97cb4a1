#include "checker/trial.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <cstring>

#include "common/machine.hpp"
#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

// Finite in every floating-point type, so that adding to poison can be told from other faults, and
// of both signs, so that neither a minimum nor a maximum can start from it unnoticed.
std::uint8_t poison_for(int call) { return call % 2 == 0 ? 0xCB : 0x4B; }

constexpr std::size_t bytes_per_thread = std::size_t{8} << 20;

Mapping copy_of(const Mapping& original, std::size_t bytes) {
  Mapping copy(bytes);
  const auto fill = [&](std::size_t first, std::size_t last) {
    std::memcpy(copy.data() + first, original.data() + first, last - first);
  };
  in_parallel(bytes, fill, bytes_per_thread);
  return copy;
}

// The worker could reopen the file of inputs for writing, so there is usually a second copy. These
// cases are never graded, and may barely fit once.
bool is_held_once(const Case& test_case) {
  return test_case.scale == Scale::huge || test_case.content.has_value();
}

void fill_input(const Argument& argument, std::byte* data) {
  if (argument.is_filled_at_once) return argument.fill(data, 0, argument.size());
  in_parallel(argument.size(),
              [&](std::size_t first, std::size_t last) { argument.fill(data, first, last); });
}

Mapping start_of_result(const Argument& argument, const Mapping& initial, std::uint8_t poison) {
  if (argument.role == Role::in_out) return copy_of(initial, argument.bytes());
  Mapping result(argument.bytes());
  const auto fill = [&](std::size_t first, std::size_t last) {
    std::memset(result.data() + first, poison, last - first);
  };
  in_parallel(argument.bytes(), fill, bytes_per_thread);
  return result;
}

// An output that equals the reference to the bit is taken as right, and NaN must never be.
bool holds_nan(const Argument& argument, const std::byte* data) {
  std::atomic<bool> found = false;
  in_parallel(argument.is_integer ? 0 : argument.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      if (std::isnan(argument.to_double(data + i * argument.element_bytes))) found = true;
    }
  });
  return found;
}

}  // namespace

void Trial::apply(const std::function<void(Values)>& function,
                  const std::function<std::byte*(std::size_t)>& result) const {
  std::vector<std::byte*> pointers(arguments.size());
  std::vector<const void*> values(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    pointers[i] = arguments[i].is_result() ? result(i) : initial[i].data();
    values[i] = arguments[i].role == Role::scalar ? pointers[i] : static_cast<void*>(&pointers[i]);
  }
  function(values.data());
}

std::string label_of(const Problem& problem, const Case& test_case) {
  if (test_case.sizes.size() > problem.size_names.size()) {
    throw BadInput(fmt::format("A case has {} sizes, but size_names in problem.hpp names only {}.",
                               test_case.sizes.size(), problem.size_names.size()));
  }
  std::vector<std::string> parts;
  parts.reserve(test_case.sizes.size() + 1);
  for (std::size_t i = 0; i < test_case.sizes.size(); ++i) {
    parts.push_back(fmt::format("{} = {}", problem.size_names[i], with_commas(test_case[i])));
  }
  if (!test_case.data.empty()) parts.push_back(test_case.data);
  return join(parts, ", ");
}

Trials::Trials(const Problem& problem, std::uint64_t seed)
    : problem_(problem), seed_(seed), read_only_inputs_(inputs_.read_only()) {}

// A case's data depends on its label and not on its place in the list, so a seed replays the same
// inputs on any device, whichever other cases run there.
Random Trials::random_for(const std::string& label, int call) const {
  std::uint64_t key = Random(seed_).bits()(call);
  for (const char letter : label) key = Random(key).bits()(static_cast<unsigned char>(letter));
  return Random(key);
}

bool Trials::fits(const Case& test_case, std::size_t device_bytes, std::size_t copies) {
  if (test_case.scale <= Scale::small) return true;
  const std::string label = label_of(problem_, test_case);
  Random random = random_for(label, 0);
  std::size_t input_bytes = 0;
  std::size_t result_bytes = 0;
  std::size_t on_device = 0;
  for (const auto& argument : problem_.arguments(test_case, random)) {
    if (argument.role != Role::output) input_bytes += argument.bytes();
    if (argument.is_result()) result_bytes += argument.bytes();
    on_device += argument.bytes();
  }
  const std::scoped_lock lock(mutex_);
  const std::size_t to_make = entries_.contains({label, 0})
                                  ? 0
                                  : (is_held_once(test_case) ? 1 : 2) * input_bytes + result_bytes;
  // A quarter is left for scratch, and for everything else on the machine.
  return on_device + copies * result_bytes <= device_bytes / 4 * 3 &&
         to_make + result_bytes <= available_memory() / 4 * 3;
}

const Trial& Trials::get(const Case& test_case, int call, Scrutiny scrutiny) {
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[{label_of(problem_, test_case), call}];
  lock.unlock();
  std::call_once(entry.made, [&] { entry.trial = make(test_case, call, scrutiny); });
  return entry.trial;
}

void Trials::forget(const Case& test_case) {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.extract({label_of(problem_, test_case), 0});
  if (!entry) return;
  for (const Slot& slot : entry.mapped().trial.slots) {
    if (slot.role != Role::output) inputs_.clear(slot.input_offset, whole_pages(slot.bytes + 1));
  }
}

std::size_t Trials::reserve(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const std::size_t offset = inputs_.size();
  inputs_.grow_to(offset + whole_pages(bytes + 1));
  return offset;
}

Trial Trials::make(const Case& test_case, int call, Scrutiny scrutiny) {
  Trial trial{.test_case = test_case,
              .label = label_of(problem_, test_case),
              .poison = poison_for(call),
              .parts = parts_of(problem_, test_case),
              .scrutiny = scrutiny,
              .is_counted = test_case.counted && call == 0};
  // How long a block polls for another would change the counts, so those are of the plain order.
  if (!trial.is_counted) trial.order_seed = random_for("order " + trial.label, call).bits()(0);
  const bool has_inputs = scrutiny != Scrutiny::launches;
  const bool has_results = has_inputs && scrutiny != Scrutiny::sample;
  const bool is_users_own = test_case.content.has_value();
  Random random = random_for(trial.label, call);
  run_lab_code("arguments", trial.label,
               [&] { trial.arguments = problem_.arguments(test_case, random); });
  if (test_case.sampled) trial.sample = Sample(random, test_case.sample_period);

  for (const Argument& argument : trial.arguments) {
    Slot& slot =
        trial.slots.emplace_back(Slot{argument.name, argument.role, argument.memory,
                                      argument.device, argument.bytes(), argument.element_bytes});
    if (!argument.shape.empty()) slot.rows = argument.shape.front();
    Mapping& initial = trial.initial.emplace_back();
    Mapping& expected = trial.expected.emplace_back();
    slot.type = argument.type;
    slot.shape = argument.shape;
    slot.tolerates_races = argument.tolerates_races;
    slot.is_watched = argument.narrate && argument.role == Role::output && is_users_own;
    if (!has_inputs && argument.role != Role::scalar && argument.memory == Memory::device) {
      slot.input_offset = no_input;
    } else if (argument.role != Role::output) {
      slot.input_offset = reserve(slot.bytes);
      const Mapping shared(inputs_.descriptor(), slot.input_offset, slot.bytes,
                           Mapping::Access::write);
      fill_input(argument, shared.data());
      initial = is_held_once(test_case) || scrutiny == Scrutiny::sample
                    ? shared
                    : copy_of(shared, slot.bytes);
    }
    if (argument.is_result() && has_results) {
      slot.result_offset = trial.result_bytes;
      trial.result_bytes += whole_pages(slot.bytes + 1);
      if (problem_.reference) expected = start_of_result(argument, initial, trial.poison);
    }
  }
  if (problem_.reference && has_results) {
    run_lab_code("reference", trial.label, [&] {
      trial.apply([&](Values values) { problem_.reference(values, trial.sample); },
                  [&](std::size_t index) { return trial.expected[index].data(); });
    });
  }
  for (std::size_t i = 0; i < trial.expected.size(); ++i) {
    if (trial.expected[i].data() != nullptr &&
        holds_nan(trial.arguments[i], trial.expected[i].data())) {
      throw BadInput(fmt::format("With {}, the reference itself gives NaN in {}.", trial.label,
                                 trial.arguments[i].name));
    }
  }
  return trial;
}

}  // namespace warpcamp::harness
