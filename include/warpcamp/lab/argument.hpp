// The arguments of one call, described rather than allocated: the harness decides where they live.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <warpcamp/compare.hpp>
#include <warpcamp/lab/entry.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the toolkit's own
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace warpcamp::harness {

enum class Role { scalar, input, output, in_out };
enum class Memory { device, host, pinned };

/// Row-major extents. With two or more, a wrong output is drawn as a map.
using Shape = std::vector<std::size_t>;

struct Argument {
  std::string name;
  Role role = Role::scalar;
  Shape shape;
  std::size_t element_bytes = 0;
  bool is_integer = false;
  std::string type;  ///< as other languages call it, such as "float32"; empty if it is no number
  double (*to_double)(const void* element) = nullptr;

  /// Writes elements [first, last) of the array at `data`. Empty for an output.
  std::function<void(void* data, std::size_t first, std::size_t last)> fill;
  bool is_filled_at_once = false;  ///< and not in pieces, by several threads

  /// The text that the first `count` elements at `data` stand for, if they stand for any.
  std::function<std::string(const void* data, std::size_t count)> narrate;

  Tolerance tolerance;
  Memory memory = Memory::device;
  int device = 0;
  bool has_unused_tail = false;
  bool is_expendable = false;
  bool tolerates_races = false;

  std::size_t size() const {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>{});
  }
  std::size_t bytes() const { return size() * element_bytes; }
  bool is_result() const { return role == Role::output || role == Role::in_out; }
};

/// An Argument that remembers which type of parameter it is for.
template <class ParameterType>
struct Typed : Argument {
  using Parameter = ParameterType;
  using Element = const std::remove_pointer_t<Parameter>;

  Typed within(Tolerance allowed) && {
    tolerance = allowed;
    return std::move(*this);
  }

  Typed in(Memory where) && {
    memory = where;
    return std::move(*this);
  }

  /// Places the array on another GPU. The index wraps round where there are fewer.
  Typed on_device(int index) && {
    device = index;
    return std::move(*this);
  }

  /// The algorithm is right whichever thread wins, so a race in this array is only a warning.
  Typed with_tolerated_races() && {
    tolerates_races = true;
    return std::move(*this);
  }

  /// Whatever follows the last element that the reference writes may hold anything.
  Typed with_unused_tail() && {
    has_unused_tail = true;
    return std::move(*this);
  }

  /// An in/out array that the code may work in, and leave holding anything.
  Typed expendable() && {
    is_expendable = true;
    return std::move(*this);
  }

  /// Shows an output as text while the call still runs, if it is on the user's own file. The
  /// elements must be written in order, and once. `text_of` is given a span of those so far, and
  /// each of its results must begin with the one before.
  Typed narrated(const std::function<std::string(std::span<Element>)>& text_of) && {
    if (!text_of) return std::move(*this);
    narrate = [text_of](const void* data, std::size_t count) {
      return text_of(std::span(static_cast<Element*>(data), count));
    };
    return std::move(*this);
  }
};

namespace detail {

template <class T>
std::string name_of_type() {
  if (std::is_same_v<T, bool>) return "bool";
  if (std::is_same_v<T, __nv_bfloat16>) return "bfloat16";
  if (std::is_same_v<T, __nv_fp8_e4m3>) return "float8_e4m3fn";
  const std::string bits = std::to_string(8 * sizeof(T));
  if (std::is_floating_point_v<T> || std::is_same_v<T, __half>) return "float" + bits;
  return std::is_integral_v<T> ? (std::is_signed_v<T> ? "int" : "uint") + bits : "";
}

template <class T, class Parameter>
Typed<Parameter> describe(std::string name, Role role, Shape shape) {
  static_assert(std::is_trivially_copyable_v<T>);
  Typed<Parameter> argument;
  argument.name = std::move(name);
  argument.role = role;
  argument.shape = std::move(shape);
  argument.element_bytes = sizeof(T);
  argument.is_integer = std::is_integral_v<T>;
  argument.type = name_of_type<T>();
  if constexpr (std::is_convertible_v<T, double>) {
    argument.to_double = [](const void* element) { return static_cast<double>(load<T>(element)); };
  }
  return argument;
}

template <class T, class Parameter, class Generator>
Typed<Parameter> describe(std::string name, Role role, Shape shape, const Generator& generator) {
  auto argument = describe<T, Parameter>(std::move(name), role, std::move(shape));
  argument.fill = [generator](void* data, std::size_t first, std::size_t last) {
    for (auto i = first; i < last; ++i) static_cast<T*>(data)[i] = static_cast<T>(generator(i));
  };
  return argument;
}

}  // namespace detail

/// A number or small struct, passed by value.
template <class T>
Typed<T> scalar(T value) {
  return detail::describe<T, T>({}, Role::scalar, {}, [value](std::size_t) { return value; });
}

/// An array that must come back unchanged. `generator` maps an index to the value there.
template <class T, class Generator>
Typed<const T*> input(std::string name, Shape shape, const Generator& generator) {
  return detail::describe<T, const T*>(std::move(name), Role::input, std::move(shape), generator);
}

/// An input that `write` is given whole, as a span: for data that is too large to hold twice.
template <class T, class Writer>
Typed<const T*> input_from(std::string name, Shape shape, Writer write) {
  auto argument = detail::describe<T, const T*>(std::move(name), Role::input, std::move(shape));
  argument.is_filled_at_once = true;
  argument.fill = [write = std::move(write)](void* data, std::size_t /*first*/, std::size_t size) {
    write(std::span(static_cast<T*>(data), size));
  };
  return argument;
}

/// An array that starts as garbage and must be written in full.
template <class T>
Typed<T*> output(std::string name, Shape shape) {
  static_assert(std::is_convertible_v<T, double>, "outputs are arrays of numbers");
  return detail::describe<T, T*>(std::move(name), Role::output, std::move(shape));
}

/// An array that is read and then overwritten.
template <class T, class Generator>
Typed<T*> in_out(std::string name, Shape shape, const Generator& generator) {
  static_assert(std::is_convertible_v<T, double>, "outputs are arrays of numbers");
  return detail::describe<T, T*>(std::move(name), Role::in_out, std::move(shape), generator);
}

/// A generator for data that has to be made in order, or that comes from a file.
template <class T>
auto values(std::vector<T> data) {
  return [shared = std::make_shared<const std::vector<T>>(std::move(data))](std::size_t index) {
    return (*shared)[index];
  };
}

}  // namespace warpcamp::harness
