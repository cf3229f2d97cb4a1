#pragma once

#include <cstddef>
#include <string>

#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/picture.hpp>

namespace warpcamp::harness {

/// A lab's own look at one call, after the outputs have been compared with the reference.
/// It can judge what no reference fits, explain a known kind of wrong answer, and report figures.
class Review {
 public:
  virtual ~Review() = default;

  virtual const Case& test_case() const = 0;

  /// The devices that the call ran on. No time that was read on simulated ones means anything.
  virtual bool simulated() const = 0;
  virtual int device_count() const = 0;
  virtual bool can_access_peer(int device, int peer) const = 0;

  /// Whether an output has been found wrong already.
  virtual bool failed() const = 0;

  /// Fails the case with `message` unless `holds`. Write the condition so that NaN makes it false.
  virtual void require(bool holds, const std::string& message) = 0;

  /// Names the mistake, in place of the general diagnosis. Call it only if the outputs are what
  /// that very mistake gives.
  virtual void advise(const std::string& advice) = 0;
  /// Says what is true of the wrong outputs, and names no cause. The general diagnosis follows it.
  virtual void observe(const std::string& fact) = 0;

  /// Explains why only the first `covered` of `size` inputs might have reached the result.
  virtual void advise_partial(std::size_t covered, std::size_t size, std::size_t element_bytes) = 0;

  /// Adds a figure to the report's `results`. The last case that reports it wins.
  virtual void report(const std::string& name, double value) = 0;

  /// Has `check` save a PNG file in the workspace, and say where, whether or not the case is right.
  /// The last case that draws under this name wins.
  virtual void draw(const std::string& name, Picture picture) = 0;

  /// What the reference gave for an output.
  template <class T>
  const T* expected(const T* output) const {
    return static_cast<const T*>(expected_data(output));
  }

  /// What an in/out array held before the call.
  template <class T>
  const T* before(const T* array) const {
    return static_cast<const T*>(initial_data(array));
  }

 private:
  virtual const void* expected_data(const void* output) const = 0;
  virtual const void* initial_data(const void* array) const = 0;
};

}  // namespace warpcamp::harness
