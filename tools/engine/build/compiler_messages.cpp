#include "engine/build/compiler.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <regex>

#include "common/text.hpp"

namespace warpcamp {
namespace {

struct Hint {
  std::string_view part;
  std::string_view other_part;
  std::string_view advice;
};

constexpr std::string_view keep_signature =
    "The function must keep the name and the parameters that the lab's header declares.";
constexpr std::string_view removed_property =
    "CUDA 13 removed this member of cudaDeviceProp. Ask cudaDeviceGetAttribute instead.";

constexpr auto hints = std::to_array<Hint>({
    {"must be configured", "",
     "A kernel is launched, not called: kernel<<<blocks, threads, 0, gpu.stream>>>(arguments)."},
    {"call cannot be configured", "", "Only a __global__ function can be launched with <<<>>>."},
    {"calling a __host__ function", "",
     "A kernel can only call functions marked __device__ or __host__ __device__."},
    {"calling a constexpr __host__ function", "",
     "Most of std:: is host code. Kernels have min, max, fminf and the like."},
    {"calling a __device__ function", "from a __host__",
     "That function exists only on the GPU: call it from a kernel."},
    {"is undefined in device code", "",
     "A kernel cannot see a host variable. Pass it as an argument."},
    {"declaration is incompatible with", "lab::", keep_signature},
    {"namespace \"lab\" has no", "", keep_signature},
    {"should have been declared inside", "lab", keep_signature},
    {"matches the specified type", "lab::", keep_signature},
    {"undefined",
     "`lab::", "The file must define the function that the lab's header declares, as lab::NAME."},
    {"undefined reference", "`main'",
     "A program needs a main(). To try a lab's file, use `warpcamp check`."},
    {"name followed by \"::\"", "", "Does the file still include the lab's header?"},
    {"\"cudaDeviceProp\" has no member", "lockRate", removed_property},
    {"\"cudaDeviceProp\" has no member", "computeMode", removed_property},
    {"\"cudaDeviceProp\" has no member", "deviceOverlap", removed_property},
    {"\"cudaThreadSynchronize\"", "", "CUDA 13 removed it. Use cudaDeviceSynchronize."},
    {"identifier \"__shfl", "undefined",
     "The shuffles end in _sync, and take a mask of lanes first: __shfl_down_sync(0xffffffff, "
     "value, offset)."},
    {"must have a constant value", "",
     "An array's size must be known when compiling: use constexpr, or extern __shared__ with a "
     "size in the launch."},
    {"too much shared data", "", "A block gets 48 KB of static shared memory. Use a smaller tile."},
    {"expression has no effect", "",
     "(16, 16) is the comma operator, and means 16. Write dim3 block(16, 16)."},
    {"unrecognized token", "",
     "Look for a curly quote, a long dash or a no-break space pasted from a document."},
    {"unresolved symbol", "",
     "An offloaded loop can call only functions whose bodies are in this file, and basic maths."},
    {"length expression must be specified", "",
     "A pointer does not know its length. Give it: x[0:count]."},
    {"expected a \";\"", "", "The semicolon may be missing from the line before."},
});

std::string advice_for(const std::string& message) {
  const auto hint = std::ranges::find_if(hints, [&](const Hint& each) {
    return contains(message, each.part) && contains(message, each.other_part);
  });
  return hint == hints.end() ? "" : std::string(hint->advice);
}

// nvcc writes "file(12): error: text", and the host compiler "file:12:5: error: text".
std::optional<Finding> parse_line(const std::string& line, const std::string& severity) {
  const auto label = line.find(severity);
  if (label == std::string::npos || line.starts_with(' ')) return {};
  const auto colon = line.find(": ", label);
  const std::string_view before = std::string_view(line).substr(0, label);
  if (colon == std::string::npos || !(before.ends_with(' ') || before.empty())) return {};
  Finding finding{.message = line.substr(colon + 2)};
  if (const auto end = before.find_first_of("(:"); end != std::string::npos) {
    finding.line = static_cast<int>(std::strtol(&line[end + 1], nullptr, 10));
    if (finding.line > 0) finding.file = before.substr(0, end);
  }
  return finding;
}

Finding completed(Finding finding, Kind kind) {
  finding.kind = kind;
  finding.advice = advice_for(finding.message);
  return finding;
}

}  // namespace

Finding first_compile_error(const std::string& log) {
  const auto lines = split_lines(log);
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    for (const char* from_linker :
         {"undefined reference", "unresolved symbol", "multiple definition"}) {
      if (const auto at = line->find(from_linker); at != std::string::npos) {
        return completed({.message = line->substr(at)}, Kind::compile_error);
      }
    }
    auto finding = parse_line(*line, "error");
    if (!finding) finding = parse_line(*line, "Error");       // as gfortran has it
    if (!finding || line->starts_with("collect2")) continue;  // That only says that ld has failed.
    // nvcc lets a host lambda reach a kernel, and then the code that it generates does not compile.
    static const std::regex mangled_lambda(R"(_ZZ\w+Ul\w*E\d*_\b)");
    const auto names_lambda = [](const std::string& each) {
      return std::regex_search(each.substr(0, 500), mangled_lambda);
    };
    if (finding->file.ends_with(".stub.c") && std::any_of(line, lines.end(), names_lambda)) {
      return {.kind = Kind::compile_error,
              .message = "A lambda that is host code is given to a kernel.",
              .advice =
                  "Mark each lambda that a kernel or Thrust calls: [] __host__ __device__ (...) { "
                  "... }."};
    }
    // An error inside a library's template is followed by the line of ours that asked for it.
    for (auto later = line + 1;
         later != lines.end() && !later->empty() && !finding->file.ends_with(".cu"); ++later) {
      const auto at = later->rfind("at line ");
      if (at == std::string::npos || !later->ends_with(".cu")) continue;
      finding->line = static_cast<int>(std::strtol(&(*later)[at + 8], nullptr, 10));
      finding->file = later->substr(later->rfind(" of ") + 4);
    }
    return completed(*finding, Kind::compile_error);
  }
  return completed({.message = std::string(trimmed(log.substr(0, 2000)))}, Kind::compile_error);
}

std::vector<Finding> compile_warnings(const std::string& log) {
  std::vector<Finding> warnings;
  for (const std::string& line : split_lines(log)) {
    const auto finding = parse_line(line, "warning");
    if (!finding || finding->line == 0 ||
        std::ranges::count(warnings, finding->line, &Finding::line) > 0)
      continue;
    warnings.push_back(completed(*finding, Kind::compiler));
  }
  return warnings;
}

}  // namespace warpcamp
