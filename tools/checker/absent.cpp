// Stands in for the files that are not built, because their library is missing.
#include <warpcamp/lab/idx.hpp>

#include "checker/canvas.hpp"
#include "checker/gallery.hpp"
#include "checker/llm/pattern.hpp"
#include "checker/worker_process.hpp"

namespace warpcamp::harness {

[[noreturn]] void lack(const std::string& files, const std::string& name,
                       const std::string& debian) {
  throw Unavailable(files + " need " + name + ", which this copy was built without. Install it (" +
                    name + " on conda-forge, " + debian +
                    " on Debian and Ubuntu), delete the build folder, and run warpcamp again.");
}

#ifndef WARPCAMP_HAS_ZLIB
IdxArray read_idx(const std::string&) { lack("IDX files", "zlib", "zlib1g-dev"); }
#endif

#ifndef WARPCAMP_HAS_JPEG
Picture read_jpeg(const std::string&) { lack("JPEG files", "libjpeg-turbo", "libjpeg-dev"); }
#endif

#ifndef WARPCAMP_HAS_PNG
Picture read_png(const std::string&) { lack("PNG files", "libpng", "libpng-dev"); }
std::string encode_png(const Picture&) { lack("PNG files", "libpng", "libpng-dev"); }
#endif

#ifndef WARPCAMP_HAS_PCRE2
Pattern::Pattern(std::string_view) { lack("Tokenizers", "pcre2", "libpcre2-dev"); }
std::vector<std::string_view> Pattern::split(std::string_view) const { return {}; }
#endif

// Drawing must not fail, or a review would stop short of its verdict. Saving the picture does.
#ifndef WARPCAMP_HAS_GD
Canvas::Canvas(int, int) : image_(nullptr, nullptr) {}
void Canvas::fill(int, int, int, int, Colour) {}
void Canvas::dot(int, int, Colour) {}
void Canvas::line(int, int, int, int, Colour) {}
void Canvas::write(int, int, std::string_view, Align) {}
Picture Canvas::finish() && { return {}; }
void require_libgd() { lack("Charts", "libgd", "libgd-dev"); }
#endif

}  // namespace warpcamp::harness
