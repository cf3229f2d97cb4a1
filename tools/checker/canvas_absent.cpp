// Built in place of canvas.cpp where there is no libgd. Drawing must not fail, or a lab's review
// would stop short of its verdict: the empty picture is refused only when it is to be saved.
#include "checker/canvas.hpp"
#include "checker/worker_process.hpp"

namespace warpcamp::harness {

Canvas::Canvas(int, int) : image_(nullptr, nullptr) {}
void Canvas::fill(int, int, int, int, Colour) {}
void Canvas::dot(int, int, Colour) {}
void Canvas::line(int, int, int, int, Colour) {}
void Canvas::write(int, int, std::string_view, Align) {}
Picture Canvas::finish() && { return {}; }

void require_libgd() {
  throw Unavailable(
      "Charts need libgd, which this copy was built without. Install it (libgd on conda-forge, "
      "libgd-dev on Debian and Ubuntu), delete the build folder, and run warpcamp again.");
}

}  // namespace warpcamp::harness
