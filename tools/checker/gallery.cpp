#include "checker/gallery.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "common/files.hpp"

namespace warpcamp::harness {

void Gallery::add(const Case& test_case, const std::string& name, Picture picture) {
  // The user's own case is called after its file, and so is what is drawn from it.
  const std::string source = std::filesystem::path(test_case.data).stem();
  drawings_[name] = {test_case.content.has_value() ? source + '-' + name : name,
                     std::move(picture)};
}

void Gallery::save(const Request& request, Outcome& outcome) const {
  if (request.pictures.empty()) return;
  for (const auto& [name, drawing] : drawings_) {
    auto path =
        std::filesystem::path(request.pictures) / request.lab / (drawing.file_stem + ".png");
    // The input may be a picture from an earlier check, or a link to one.
    if (std::error_code absent; std::filesystem::equivalent(path, request.input, absent)) {
      path.replace_filename(drawing.file_stem + "-2.png");
    }
    try {
      write_file(path, encode_png(drawing.picture));
      outcome.pictures[name] = path;
    } catch (const std::runtime_error& error) {
      outcome.warnings.push_back(
          {.kind = Kind::skipped,
           .message = fmt::format("No picture was saved. {}", error.what())});
    }
  }
}

}  // namespace warpcamp::harness
