// Calls a Fortran subroutine in place of a lab's function. Fortran takes everything by reference.
#pragma once

#include <tuple>
#include <type_traits>

#include <warpcamp/lab/entry.hpp>

namespace warpcamp::harness {

template <class Function>
struct FortranCall;

template <class... Parameters>
struct FortranCall<void(Parameters...)> {
  template <class... Dummies>
  static void make(void (*subroutine)(Dummies...), Values values) {
    static_assert(sizeof...(Dummies) + 1 == sizeof...(Parameters),
                  "the subroutine must have the parameters of the lab's function, less `gpu`");
    [&]<std::size_t... index>(std::index_sequence<index...>) {
      subroutine(
          pass<std::tuple_element_t<index, std::tuple<Parameters...>>, Dummies>(values[index])...);
    }(std::index_sequence_for<Dummies...>{});
  }

 private:
  // Fortran has no unsigned integers, so only the sizes of integers are compared.
  template <class Parameter, class Dummy>
  static Dummy pass(const void* value) {
    using Ours = std::remove_pointer_t<Parameter>;
    using Theirs = std::remove_pointer_t<Dummy>;
    static_assert(
        sizeof(Ours) == sizeof(Theirs) && std::is_integral_v<Ours> == std::is_integral_v<Theirs>,
        "a parameter of the subroutine has another type or kind than in the lab's header");
    if constexpr (std::is_pointer_v<Parameter> || !std::is_pointer_v<Dummy>) {
      return load<Dummy>(value);
    } else {
      return static_cast<Dummy>(const_cast<void*>(value));
    }
  }
};

}  // namespace warpcamp::harness
