// A lab states its problem as a struct of static members; CONTRIBUTING.md lists them. This header
// checks them against the lab's signature and erases the types, so the checker is compiled once.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <warpcamp/lab/argument.hpp>
#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/entry.hpp>
#include <warpcamp/lab/parallel.hpp>
#include <warpcamp/lab/random.hpp>
#include <warpcamp/lab/review.hpp>
#include <warpcamp/lab/settings.hpp>

namespace warpcamp::harness {

/// The largest relative error of one rounding.
inline constexpr double float_roundoff = 0x1p-24;
inline constexpr double half_roundoff = 0x1p-11;
inline constexpr double double_roundoff = 0x1p-53;

/// How far the sum of `count` independent terms from -1 to 1 may be from 0, but for a chance of
/// 1e-13 (Hoeffding). Roundings add up in that way too (Higham and Mary, 2019).
inline double random_walk(double count) { return std::min(count, 8 * std::sqrt(count)); }

/// Which elements of each output a reference has to compute: all, unless the case is `sampled`.
/// A reference that takes one as its last parameter may skip the rest.
class Sample {
 public:
  Sample() = default;
  Sample(Random& random, int period) : phase_(random.integer(0, period - 1)), period_(period) {}

  bool is_whole() const { return period_ == 1; }
  bool includes(std::size_t index) const { return is_whole() || index % period_ == phase_; }

 private:
  std::size_t phase_ = 0;
  std::size_t period_ = 1;
};

struct Problem {
  std::vector<std::string> size_names;
  Cases cases;
  std::function<std::vector<Argument>(const Case&, Random&)> arguments;
  std::function<void(Values, const Sample&)> reference;  ///< empty where review() alone judges
  std::function<void(Review&, Values)> review;
  /// Empty unless the lab takes --input.
  std::function<Case(const std::string& path, const Settings&)> read;
};

namespace detail {

template <class Definition, class... Arguments>
Problem erase(std::type_identity<std::tuple<Arguments...>>) {
  static_assert(
      std::is_same_v<typename Definition::Function, void(typename Arguments::Parameter..., Gpu&)>,
      "arguments() must give one argument of the right type for each parameter of the lab");
  using Parameters = std::tuple<typename Arguments::Parameter...>;
  static constexpr auto unpack = [](Values values) {
    return [&]<std::size_t... index>(std::index_sequence<index...>) {
      return Parameters{load<typename Arguments::Parameter>(values[index])...};
    }(std::index_sequence_for<Arguments...>{});
  };
  constexpr bool has_reference = requires { &Definition::reference; };
  constexpr bool has_review = requires { &Definition::review; };
  static_assert(has_reference || has_review, "a problem needs a reference() or a review()");

  Problem problem;
  problem.size_names.assign(std::begin(Definition::size_names), std::end(Definition::size_names));
  problem.cases = Definition::cases();
  problem.arguments = [](const Case& test_case, Random& random) {
    return std::apply([](const auto&... each) { return std::vector<Argument>{each...}; },
                      Definition::arguments(test_case, random));
  };
  if constexpr (has_reference) {
    using Reference = decltype(Definition::reference);
    static_assert(
        std::is_invocable_v<Reference, typename Arguments::Parameter...> ||
            std::is_invocable_v<Reference, typename Arguments::Parameter..., const Sample&>,
        "reference() in problem.hpp must take the parameters of the lab's function, without the "
        "Gpu&, and may take a last const Sample&");
    problem.reference = [](Values values, [[maybe_unused]] const Sample& sample) {
      if constexpr (std::is_invocable_v<Reference, typename Arguments::Parameter...>) {
        std::apply(Definition::reference, unpack(values));
      } else {
        std::apply(Definition::reference, std::tuple_cat(unpack(values), std::tie(sample)));
      }
    };
  }
  if constexpr (has_review) {
    static_assert(
        std::is_invocable_v<decltype(Definition::review), Review&,
                            typename Arguments::Parameter...>,
        "review() in problem.hpp must take a Review&, and then the parameters of the lab's "
        "function without the Gpu&");
    problem.review = [](Review& review, Values values) {
      std::apply(Definition::review, std::tuple_cat(std::tie(review), unpack(values)));
    };
  }
  if constexpr (requires { Definition::read("", Settings{}); }) {
    problem.read = Definition::read;
  } else if constexpr (requires { &Definition::read; }) {
    problem.read = [](const std::string& path, const Settings&) { return Definition::read(path); };
  }
  return problem;
}

}  // namespace detail

template <class Definition>
Problem make_problem() {
  using Tuple = std::invoke_result_t<decltype(Definition::arguments), const Case&, Random&>;
  return detail::erase<Definition>(std::type_identity<Tuple>{});
}

}  // namespace warpcamp::harness
