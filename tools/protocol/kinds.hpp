// The kinds of finding and warning. Their names are public: docs/commands.md lists them.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace warpcamp {

// clang-format off
enum class Kind {
  compile_error, launch_error, api_error, wrong_value, unwritten_output, out_of_bounds,
  misaligned, wrong_memory_space, input_modified, race, barrier, uninitialized, leak, no_kernel,
  forbidden_library, goal_missed, impossible_time, resource_limit, crash, timeout, unsupported,
  compiler, skipped,
};
// clang-format on

struct KindEntry {
  Kind kind;
  std::string_view name;
  std::string_view meaning;
};

inline constexpr auto kind_table = std::to_array<KindEntry>({
    {Kind::compile_error, "compile-error", "The file does not compile."},
    {Kind::launch_error, "launch-error", "The grid, the block or the shared size is past a limit."},
    {Kind::api_error, "api-error", "A CUDA call failed."},
    {Kind::wrong_value, "wrong-value", "The output differs from the reference."},
    {Kind::unwritten_output, "unwritten-output", "Part of the output was never written."},
    {Kind::out_of_bounds, "out-of-bounds", "An access outside an array."},
    {Kind::misaligned, "misaligned", "A wide access at an address that does not suit it."},
    {Kind::wrong_memory_space, "wrong-memory-space",
     "A host pointer on the device, or the reverse."},
    {Kind::input_modified, "input-modified", "An input was written to."},
    {Kind::race, "race", "Threads share a value with no barrier or atomic between them."},
    {Kind::barrier, "barrier", "Only some threads reach a barrier or a shuffle."},
    {Kind::uninitialized, "uninitialized", "A value is used before anything has written it."},
    {Kind::leak, "leak", "Memory is never freed."},
    {Kind::no_kernel, "no-kernel", "No kernel was launched."},
    {Kind::forbidden_library, "forbidden-library", "A library does the exercise."},
    {Kind::goal_missed, "goal-missed", "Right, but without the technique that the lab is about."},
    {Kind::impossible_time, "impossible-time", "Faster than the hardware allows."},
    {Kind::resource_limit, "resource-limit", "Too much memory, output or disk."},
    {Kind::crash, "crash", "The host code crashed or ended the program."},
    {Kind::timeout, "timeout", "The call never finished."},
    {Kind::unsupported, "unsupported", "The simulator cannot run this code."},
    {Kind::compiler, "compiler", "The compiler gave a warning."},
    {Kind::skipped, "skipped", "A part of the check was left out."},
});
static_assert(kind_table.size() == static_cast<std::size_t>(Kind::skipped) + 1);

constexpr const KindEntry& entry_of(Kind kind) {
  return *std::ranges::find(kind_table, kind, &KindEntry::kind);
}

constexpr std::string_view name_of(Kind kind) { return entry_of(kind).name; }

constexpr std::optional<Kind> kind_named(std::string_view name) {
  const auto found = std::ranges::find(kind_table, name, &KindEntry::name);
  return found == kind_table.end() ? std::nullopt : std::optional(found->kind);
}

}  // namespace warpcamp
