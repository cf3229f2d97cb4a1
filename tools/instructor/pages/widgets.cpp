#include "instructor/pages/widgets.hpp"

namespace warpcamp {

Html tiles_html(const std::vector<std::pair<std::string, std::string>>& figures) {
  Html tiles;
  for (const auto& [label, value] : figures) {
    tiles += html("<div><dt>{}</dt><dd>{}</dd></div>", label, value);
  }
  return html("<dl class=\"tiles\">{}</dl>\n", tiles);
}

Html bar_html(double share, std::optional<double> mark) {
  Html shapes = html(R"(<rect y="2" width="{:.2f}%" height="14" rx="2"/>)", 100 * share);
  if (mark) {
    shapes +=
        html(R"(<line class="ceiling" x1="{0:.2f}%" x2="{0:.2f}%" y1="-7" y2="25"/>)", 100 * *mark);
  }
  // The figure stands beside it, so a screen reader has no use for the bar.
  return html(R"(<svg class="bar" aria-hidden="true">{}</svg>)", shapes);
}

Html student_table(const std::vector<std::string>& headings,
                   const std::vector<std::vector<std::string>>& rows) {
  Html head;
  for (const std::string& heading : headings) head += html("<th>{}</th>", heading);
  Html body;
  for (const auto& row : rows) {
    Html cells;
    // Isolated, so that a right-to-left name does not turn its neighbours round.
    for (const std::string& text : row) cells += html("<td><bdi>{}</bdi></td>", text);
    body += html("<tr>{}</tr>\n", cells);
  }
  return html(
      "<div class=\"scroll\"><table "
      "class=\"students\"><thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody></table></div>\n",
      head, body);
}

Html link_html(const std::string& path, const std::string& words) {
  std::string address;
  for (const unsigned char byte : path) {
    const bool is_plain =
        byte < 128 && (std::isalnum(byte) != 0 || byte == '/' || byte == '.' || byte == '-');
    address += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return html(R"(<a href="./{}">{}</a> )", address, words);
}

Html card_html(const std::string& title, const std::string& subtitle, const Html& content,
               bool is_long) {
  return html("<section class=\"card{}\">\n<h3>{} <small>{}</small></h3>\n{}</section>\n",
              std::string(is_long ? " long" : ""), title, subtitle, content);
}

}  // namespace warpcamp
