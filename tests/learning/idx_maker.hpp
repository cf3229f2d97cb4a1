// Makes IDX files, plain or gzipped.
#pragma once

#include <zlib.h>

#include <string>
#include <vector>

#include "support/cli.hpp"

namespace warpcamp::test {

inline std::string idx(const std::vector<unsigned>& shape, const std::string& values,
                       char type = 8) {
  std::string bytes = {0, 0, type, static_cast<char>(shape.size())};
  for (const unsigned extent : shape) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(extent >> shift);
  }
  return bytes + values;
}

inline std::string gzipped(const std::string& bytes) {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "file.gz";
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return read_file(path);
}

}  // namespace warpcamp::test
