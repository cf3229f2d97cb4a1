// The kinds of finding and warning. Their names are public: docs/commands.md lists them.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace warpcamp {

// clang-format off
#define WARPCAMP_KIND_TABLE(X) \
  X(compile_error, "compile-error", "The file does not compile.") \
  X(launch_error, "launch-error", "The grid, the block or the shared size is past a limit.") \
  X(api_error, "api-error", "A CUDA call failed.") \
  X(wrong_value, "wrong-value", "The output differs from the reference.") \
  X(unwritten_output, "unwritten-output", "Part of the output was never written.") \
  X(out_of_bounds, "out-of-bounds", "An access outside an array.") \
  X(misaligned, "misaligned", "A wide access at an address that does not suit it.") \
  X(wrong_memory_space, "wrong-memory-space", "A host pointer on the device, or the reverse.") \
  X(input_modified, "input-modified", "An input was written to.") \
  X(race, "race", "Threads share a value with no barrier or atomic between them.") \
  X(barrier, "barrier", "Only some threads reach a barrier or a shuffle.") \
  X(uninitialized, "uninitialized", "A value is used before anything has written it.") \
  X(leak, "leak", "Memory is never freed.") \
  X(no_kernel, "no-kernel", "No kernel was launched.") \
  X(forbidden_library, "forbidden-library", "A library does the exercise.") \
  X(goal_missed, "goal-missed", "Right, but without the technique that the lab is about.") \
  X(impossible_time, "impossible-time", "Faster than the hardware allows.") \
  X(resource_limit, "resource-limit", "Too much memory, output or disk.") \
  X(crash, "crash", "The host code crashed or ended the program.") \
  X(timeout, "timeout", "The call never finished.") \
  X(unsupported, "unsupported", "The simulator cannot run this code.") \
  X(compiler, "compiler", "The compiler gave a warning.") \
  X(spill, "spill", "A kernel keeps some of its registers in memory.") \
  X(lost_output, "lost-output", "A kernel printed, and the host never waited for it.") \
  X(skipped, "skipped", "A part of the check was left out.")
// clang-format on

#define WARPCAMP_ENUMERATOR(kind, ...) kind,
enum class Kind { WARPCAMP_KIND_TABLE(WARPCAMP_ENUMERATOR) };

struct KindEntry {
  Kind kind;
  std::string_view name;
  std::string_view meaning;
};

#define WARPCAMP_ENTRY(kind, ...) KindEntry{Kind::kind, __VA_ARGS__},
inline constexpr std::array kind_table = {WARPCAMP_KIND_TABLE(WARPCAMP_ENTRY)};
#undef WARPCAMP_ENTRY
#undef WARPCAMP_ENUMERATOR

constexpr const KindEntry& entry_of(Kind kind) { return kind_table[int(kind)]; }
constexpr std::string_view name_of(Kind kind) { return entry_of(kind).name; }

constexpr std::optional<Kind> kind_named(std::string_view name) {
  const auto found = std::ranges::find(kind_table, name, &KindEntry::name);
  return found == kind_table.end() ? std::nullopt : std::optional(found->kind);
}

}  // namespace warpcamp
