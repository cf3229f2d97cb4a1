#include "checker/diagnosis.hpp"

#include <fmt/format.h>

#include <cstring>

#include "common/text.hpp"

namespace warpcamp::harness {
namespace {

constexpr const char* same_part_advice =
    "Every block did the same part. threadIdx restarts at 0 in each block: does the index include "
    "blockIdx?";
constexpr const char* bytes_advice =
    "cudaMemcpy and cudaMemset take sizes in bytes. Is an element count passed without sizeof?";

std::string element_name(const Output& output, std::size_t index) {
  const Argument& argument = output.argument;
  if (argument.shape.empty()) return '*' + argument.name;
  std::string subscripts;
  for (std::size_t axis = argument.shape.size(); axis-- > 0;) {
    subscripts.insert(0, fmt::format("[{}]", index % argument.shape[axis]));
    index /= argument.shape[axis];
  }
  return argument.name + subscripts;
}

std::string value_text(const Output& output, const std::byte* array, std::size_t index) {
  const double value = output.value(array, index);
  if (output.argument.is_integer) return fmt::format("{:.0f}", value);
  if (output.argument.element_bytes > sizeof(float)) return fmt::format("{}", value);
  return fmt::format("{}", static_cast<float>(value));
}

std::string describe_unwritten(const Output& output, const Mismatch& mismatch) {
  const auto& [count, first, last] = mismatch.unwritten;
  const char* verb = output.initial != nullptr ? "updated" : "written";
  if (count == 1) return fmt::format("{} was never {}.", element_name(output, first), verb);
  const auto share = fmt::format("{} of {}", with_commas(count), with_commas(mismatch.compared));
  if (count == last - first + 1 && output.argument.shape.size() == 1) {
    return fmt::format("{}[{}..{}] were never {}: {}.", output.argument.name, first, last, verb,
                       share);
  }
  return fmt::format("{} elements of {} were never {}; the first is {}.", share,
                     output.argument.name, verb, element_name(output, first));
}

std::string describe_wrong(const Output& output, const Mismatch& mismatch) {
  const std::size_t first = mismatch.wrong.first;
  std::string text = fmt::format("{} is {}", element_name(output, first),
                                 value_text(output, output.actual, first));
  if (output.expected != nullptr && output.sample.includes(first)) {
    text += ", but should be " + value_text(output, output.expected, first);
  }
  if (mismatch.compared == 1) return text + '.';
  return fmt::format("{}. {} of {} elements {} wrong.", text, with_commas(mismatch.wrong.count),
                     with_commas(mismatch.compared), mismatch.wrong.count == 1 ? "is" : "are");
}

// Whether `extent` is all from its first index to the end, bar a few that are right by chance.
bool is_tail(const Extent& extent, std::size_t size) {
  return extent.count > 0 && extent.count >= (size - extent.first) - (size - extent.first) / 50;
}

bool repeats_first_block(const Output& output, const std::vector<Launch>& launches) {
  return std::ranges::any_of(launches, [&](const Launch& launch) {
    const std::size_t bytes = launch.threads_per_block() * output.argument.element_bytes;
    const auto repeats = [&](const std::byte* array) {
      return std::memcmp(array, array + bytes, bytes) == 0;
    };
    return launch.blocks() > 1 && launch.threads_per_block() >= 32 &&
           2 * bytes <= output.argument.bytes() && output.expected != nullptr &&
           repeats(output.actual) && !repeats(output.expected) &&
           std::memcmp(output.actual, output.actual + 1, bytes - 1) != 0;
  });
}

// Neither a memset nor memory that was left alone gives elements that differ. So the only kernel
// has written them, and its grid was large enough.
bool kernel_reached(const Output& output, const Mismatch& mismatch, const Reply& reply) {
  const std::size_t each = output.argument.element_bytes;
  const std::byte* tail = output.actual + mismatch.wrong.first * each;
  return reply.launches.size() == 1 && output.argument.memory == Memory::device &&
         mismatch.unwritten.count == 0 &&
         std::memcmp(tail, tail + each, (mismatch.wrong.last - mismatch.wrong.first) * each) != 0;
}

std::string explain_layout(const Output& output, const Mismatch& mismatch) {
  const std::size_t shorter = std::min(output.rows(), output.cols());
  if (output.argument.shape.size() < 2 || mismatch.wrong.count == mismatch.compared) return {};
  for (std::size_t i = usual_tile_sizes.size(); i-- > 0;) {
    const std::size_t tile = usual_tile_sizes[i];
    const bool left_over =
        mismatch.depth + 1 >= std::max(output.rows() % tile, output.cols() % tile);
    if (shorter >= tile && !mismatch.in_whole_tile[i] &&
        (left_over || mismatch.unwritten.count > 0)) {
      return "The errors all lie in the partial tiles along the last rows and columns. Does the "
             "grid cover them, and is each bound tested against the right one of rows and cols?";
    }
  }
  if (shorter > 4 * (mismatch.depth + 1)) {
    return fmt::format("The errors all lie within {} of the border. {}",
                       counted(mismatch.depth + 1, "element"),
                       mismatch.unwritten.count > 0
                           ? "Do the grid and the bounds test reach it?"
                           : "What is read for a neighbour that falls outside the array?");
  }
  for (std::size_t i = usual_tile_sizes.size(); i-- > 0;) {
    if (shorter > usual_tile_sizes[i] && !mismatch.inside_tile[i] &&
        mismatch.wrong.count > shorter) {
      return fmt::format(
          "The errors all lie along the seams of tiles of {}. Is each tile's halo "
          "filled, corners included, before it is read?",
          usual_tile_sizes[i]);
    }
  }
  return {};
}

std::string explain(const Output& output, const Mismatch& mismatch, const Reply& reply) {
  const std::size_t size = mismatch.compared;
  const std::size_t element_bytes = output.argument.element_bytes;
  if (mismatch.unwritten.count > 0 && !reply.launched_kernel) return "No kernel was launched.";
  if (mismatch.stale > 0) {
    if (size >= 16 && mismatch.wrong.first == size / element_bytes) {
      return fmt::format("Only the first {} bytes were cleared. {}", with_commas(size),
                         bytes_advice);
    }
    return "It is off by what the memory held before. Outputs start dirty: clear an accumulator "
           "before adding to it.";
  }
  if (repeats_first_block(output, reply.launches)) return same_part_advice;
  if (auto advice = explain_layout(output, mismatch); !advice.empty()) return advice;
  for (const Extent& extent : {mismatch.unwritten, mismatch.wrong}) {
    if (!is_tail(extent, size) || output.argument.shape.size() != 1) continue;
    const bool rest_is_untouched =
        mismatch.unwritten.count > 0 && mismatch.unwritten.first == extent.first;
    auto advice = explain_partial(
        {extent.first, size, element_bytes, rest_is_untouched},
        kernel_reached(output, mismatch, reply) ? std::vector<Launch>{} : reply.launches);
    if (!advice.empty()) return advice;
  }
  if (mismatch.not_finite > 0) {
    return "NaN and infinity never pass. They come from overflow, 0/0, or memory that was never "
           "written.";
  }
  return {};
}

}  // namespace

std::string explain_partial(const Coverage& coverage, const std::vector<Launch>& launches) {
  const auto [covered, size, element_bytes, rest_is_untouched] = coverage;
  if (covered == 0 || covered >= size) return {};
  for (const Launch& launch : launches) {
    const std::size_t per_block = launch.threads_per_block();
    const std::size_t threads = launch.blocks() * per_block;
    if (threads == 0) continue;
    if (covered == per_block && threads >= size) return same_part_advice;
    const std::size_t tile = covered / launch.blocks();
    if (covered % threads == 0 && size - covered < tile) {
      return fmt::format("{} is not a multiple of {}. Is the block count rounded down?",
                         with_commas(size), with_commas(tile));
    }
    if (covered == threads) {
      return fmt::format("The launch has {} for {}. Do enough blocks start to cover them all?",
                         counted(threads, "thread"), counted(size, "element"));
    }
  }
  // A copy of `size` bytes that ends inside an element would have changed that element.
  const bool could_be_bytes = size % element_bytes == 0 || !rest_is_untouched;
  if (element_bytes > 1 && size >= 16 && covered == size / element_bytes && could_be_bytes) {
    return fmt::format("Only the first {} bytes are right. {}", with_commas(size), bytes_advice);
  }
  const auto has_a_warp_for_each = [&](const Launch& launch) {
    constexpr std::size_t warp_size = 32;
    return launch.blocks() * launch.threads_per_block() == coverage.covered * warp_size;
  };
  if (std::ranges::any_of(launches, has_a_warp_for_each)) {
    return fmt::format("The launch has {} for {}. If each takes one, do enough blocks start?",
                       counted(covered, "warp"), counted(size, "element"));
  }
  for (std::size_t width = 16 / element_bytes; width >= 2 && size >= 16; width /= 2) {
    if (covered == size / width * width) {
      return fmt::format(
          "{} is not a multiple of {}. Do wide loads or an unrolled loop leave out "
          "the last {}?",
          with_commas(size), width, counted(size - covered, "element"));
    }
  }
  return {};
}

Finding diagnose(const Output& output, const Mismatch& mismatch, const Reply& reply) {
  const bool unwritten = mismatch.unwritten.count > 0;
  return {.kind = unwritten ? Kind::unwritten_output : Kind::wrong_value,
          .message =
              unwritten ? describe_unwritten(output, mismatch) : describe_wrong(output, mismatch),
          .advice = explain(output, mismatch, reply),
          .picture = draw_map(output, mismatch)};
}

}  // namespace warpcamp::harness
