#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Lets a string of n points vibrate for `steps` steps, and records its middle. Each step does, in
/// turn:
///   velocity[i] += position[i - 1] - 2 * position[i] + position[i + 1]    for every i
///   position[i] += velocity[i]                                            for every i
///   sound[step] = position[n / 2]
/// The ends are tied: positions outside the string are 0. Nothing overflows.
/// All three are device pointers; `sound` has `steps` elements. n and steps are at least 1.
void graphs(int* position, int* velocity, int* sound, int n, int steps, Gpu& gpu);

}  // namespace lab
