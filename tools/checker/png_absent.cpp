// Built in place of png.cpp where there is no libpng.
#include "checker/png.hpp"
#include "checker/worker_process.hpp"

namespace warpcamp::harness {
namespace {

constexpr const char* no_libpng =
    "PNG files need libpng, which this copy was built without. Install it (libpng on conda-forge, "
    "libpng-dev on Debian and Ubuntu), delete the build folder, and run warpcamp again.";

}  // namespace

Picture read_png(const std::string& /*path*/) { throw Unavailable(no_libpng); }

std::string encode_png(const Picture& /*picture*/) { throw Unavailable(no_libpng); }

}  // namespace warpcamp::harness
