#pragma once

#include <map>
#include <string>

#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/picture.hpp>

#include "protocol/messages.hpp"

namespace warpcamp::harness {

/// What a lab's reviews have drawn: the latest picture of each name.
class Gallery {
 public:
  void add(const Case& test_case, const std::string& name, Picture picture);

  /// Writes the pictures into the request's folder, if it names one, and lists them in `outcome`.
  /// One that cannot be written is a warning there, since the code under test is not to blame.
  void save(const Request& request, Outcome& outcome) const;

 private:
  struct Drawing {
    std::string file_stem;
    Picture picture;
  };

  std::map<std::string, Drawing> drawings_;
};

/// The bytes of a PNG file. Throws Unavailable for a chart that a lack of libgd has left empty.
std::string encode_png(const Picture& picture);

}  // namespace warpcamp::harness
