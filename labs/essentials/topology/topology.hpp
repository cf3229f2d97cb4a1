#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// A place is where memory can be: on a device, by its number, or in one of two kinds on the host.
inline constexpr int max_devices = 16;
inline constexpr int pinned = max_devices;
inline constexpr int pageable = max_devices + 1;
inline constexpr int places = max_devices + 2;

/// Surveys the machine. All three pointers are to host memory. Sets
///   *devices                          to the number of devices, or max_devices if there are more;
///   peers[a * max_devices + b]        to 1 if device a can access the memory of another, b, else
///   0; milliseconds[from * places + to]  to the time of one copy of `bytes` bytes between two
///   places.
/// There is a time from each device to each device, itself included, and in both directions between
/// each device and each kind of host memory. Every other entry of both tables is 0.
void topology(int* devices, int* peers, float* milliseconds, size_t bytes, Gpu& gpu);

}  // namespace lab
