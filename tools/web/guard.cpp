#include "web/guard.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <array>
#include <charconv>

#include "common/memory_file.hpp"

namespace warpcamp::web {
namespace {

// With any port, as a tunnel's may differ from ours. Another name may be one that a site has made
// to lead here.
bool is_loopback(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  if (colon != host.npos && host.find_first_not_of("0123456789", colon + 1) == host.npos)
    host = host.substr(0, colon);
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

// In a time that says nothing of where they differ.
bool begins_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= text[i] ^ secret[i];
  return difference == 0;
}

}  // namespace

Guard::Guard() {
  std::array<unsigned char, 16> token{};
  check_system(getentropy(token.data(), token.size()), "Cannot make a token");
  root_ = fmt::format("/{:02x}/", fmt::join(token, ""));
}

std::optional<Rejection> Guard::inspect(
    const std::string& method, const std::string& path,
    const std::function<std::string(const char*)>& header) const {
  const std::string host = header("Host");
  if (!is_loopback(host)) return Rejection{403, "Warpcamp answers only as localhost or 127.0.0.1."};
  if (const std::string origin = header("Origin"); !origin.empty() && origin != "http://" + host)
    return Rejection{403, "Warpcamp answers only its own page."};
  if (!begins_with_secret(path + '/', root_)) {
    return Rejection{403,
                     "This address lacks the token. Open the one that `warpcamp serve` printed; it "
                     "is new at each start."};
  }
  if (method != "GET" && method != "POST") return Rejection{405, "Warpcamp takes GET and POST."};

  const std::string length = header("Content-Length");
  if (!header("Transfer-Encoding").empty() || !header("Content-Encoding").empty() ||
      (method == "POST" && length.empty()))
    return Rejection{411, "A request has to state its length, and may not be compressed."};
  std::size_t bytes = 0;
  const bool is_number =
      std::from_chars(length.data(), length.data() + length.size(), bytes).ec == std::errc{};
  if (!length.empty() && (!is_number || bytes > most_request_megabytes << 20))
    return Rejection{413, fmt::format("A request may have {} MB, and a source file 1 MB.",
                                      most_request_megabytes)};
  return {};
}

}  // namespace warpcamp::web
