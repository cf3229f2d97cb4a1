#include "instructor/pages/html.hpp"

#include "engine/build/build_config.hpp"
#include "engine/text/layout.hpp"
#include "instructor/pages/style_sheet.hpp"

namespace warpcamp {
namespace {

constexpr std::string_view page_opening = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="warpcamp report">
)";

}  // namespace

std::string escaped_for_html(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return escaped;
}

std::string html_page(const std::string& title, const Html& body) {
  const Html rest = html(R"(<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<header><p class="brand">Warpcamp</p><h1>{0}</h1></header>
<main>
{2}</main>
<footer>Made by <code>warpcamp report</code> {3}.</footer>
</body>
</html>
)",
                         title, Html{report_style_sheet}, body, std::string(build_config::version));
  return std::string(page_opening) + rest.markup;
}

bool is_our_page(std::string_view content) { return content.starts_with(page_opening); }

}  // namespace warpcamp
